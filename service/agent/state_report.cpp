#include "service/agent/state_report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "live/client/url.hpp"
#include "live/snapshot/metrics_api.hpp"

namespace stowage {
namespace {

std::string gzipped_snapshot(SharedCache& shared) {
  const std::shared_ptr<ClusterCache> cache = shared.get();
  SnapshotDraft draft;
  try {
    cache->add_to(draft);
  } catch (const ApiError&) {
    // The kubeconfig may have new credentials or a new address by now.
    shared.drop();
    throw;
  }
  add_samples(cache->client(), {}, draft);
  return std::move(draft).gzipped();
}

}  // namespace

void report_state(const ServiceClient& service, const AgentOptions& options, SharedCache& cache,
                  const std::stop_token& stop) {
  std::string query;
  for (const auto& [key, value] : options.labels)
    query += fmt::format("{}label={}%3D{}", query.empty() ? '?' : '&', url_escaped(key), url_escaped(value));
  if (options.apply.provider.kind != ProviderOptions::Kind::none)
    query += query.empty() ? "?provider=true" : "&provider=true";
  service.send({.method = "PUT",
                .path = fmt::format("/v1/clusters/{}/state{}", url_escaped(options.cluster), query),
                .headers = {{"Content-Type", "application/octet-stream"}},
                .body = gzipped_snapshot(cache),
                .patience = std::chrono::minutes(2),
                .stop = stop});
}

}  // namespace stowage
