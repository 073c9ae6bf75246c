#include "live/take_snapshot.hpp"

#include <cerrno>

#include "formats/output/write_file.hpp"
#include "live/snapshot/metrics_api.hpp"
#include "live/snapshot/objects.hpp"
#include "live/snapshot/prometheus.hpp"

namespace stowage {
namespace {

/// The commonest slips, which should not come to light only after minutes of listing.
void check_destination(const std::filesystem::path& file) {
  std::error_code unknown;
  if (file != "-" && std::filesystem::is_directory(file, unknown)) fail_to_write(file, EISDIR);
  if (file.has_parent_path() && !std::filesystem::exists(file.parent_path(), unknown) && !unknown)
    fail_to_write(file, ENOENT);
}

Timestamp now() { return std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()); }

}  // namespace

SnapshotSummary take_snapshot(const Connection& connection, const SnapshotOptions& options,
                              const std::filesystem::path& file) {
  return take_snapshot_with_access(connection, options, {}, file);
}

SnapshotSummary take_snapshot_with_access(const Connection& connection, const SnapshotOptions& options,
                                          const PrometheusAccess& access, const std::filesystem::path& file) {
  check_destination(file);
  std::optional<PrometheusClient> prometheus;
  if (options.prometheus) prometheus.emplace(*options.prometheus, access);
  const KubeClient client(connection);

  SnapshotDraft draft;
  auto counts = add_objects(client, draft);
  MeasuredPods with_history;
  if (prometheus)
    with_history = prometheus->add_history(now(), counts[ObjectKind::pod], draft, Depth::containers);
  MeasuredPods with_sample;
  if (options.metrics) with_sample = add_samples(client, with_history, draft);
  draft.write(file);
  return {.context = client.context(),
          .nodes = counts[ObjectKind::node],
          .pods = counts[ObjectKind::pod],
          .pods_with_history = count_pods(with_history),
          .pods_with_sample = count_pods(with_sample),
          .warnings = draft.warnings()};
}

}  // namespace stowage
