#include "apps/workflows/follow_job.hpp"

#include <fmt/format.h>

#include "apps/text/console.hpp"
#include "base/phrases.hpp"
#include "live/client/members.hpp"
#include "live/client/url.hpp"

namespace stowage {

nlohmann::json follow_job(const ServiceClient& service, nlohmann::json job) {
  using namespace std::chrono_literals;
  const std::string id = shown_member(job, "id");
  for (std::string state;;) {
    if (state != text_in(job, "state")) {
      state = text_in(job, "state");
      print_aside(printable(fmt::format("Job {} ({}): {}", id, text_in(job, "name"), state)) + "\n");
    }
    if (has_ended(job)) return job;
    const auto start = std::chrono::steady_clock::now();
    job = service.persist(
        {.path = fmt::format("/v1/jobs/{}?wait=20&unless={}", url_escaped(id), url_escaped(state))}, 5min);
    // A service with too many followers answers at once.
    if (state == text_in(job, "state") && std::chrono::steady_clock::now() - start < 1s) pause_for(1s, {});
  }
}

}  // namespace stowage
