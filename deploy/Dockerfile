# From the top of the source tree: docker build -f deploy/Dockerfile -t stowage:0.2.0 .
FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN rm -rf build && scripts/build stowage && strip build/stowage
RUN scripts/runtime-packages build/stowage >/runtime-packages
RUN mkdir /notices && cp LICENSE docs/licence.md /notices \
 && for source in libcli11-dev libeigen3-dev libjs-d3 nlohmann-json3-dev; do \
      cp /usr/share/doc/$source/copyright /notices/$source; \
    done

FROM debian:12-slim
COPY --from=build /runtime-packages /tmp/
RUN apt-get update \
 && xargs -a /tmp/runtime-packages apt-get install -y --no-install-recommends ca-certificates tzdata \
 && rm -rf /var/lib/apt/lists/* /tmp/runtime-packages
COPY --from=build /src/build/stowage /usr/local/bin/
COPY --from=build /notices /usr/local/share/stowage/notices
USER 65532:65532
ENTRYPOINT ["stowage"]
