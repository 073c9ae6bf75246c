#include <fmt/format.h>

#include "apps/options/cluster_options.hpp"
#include "apps/options/measuring_options.hpp"
#include "apps/text/console.hpp"
#include "base/phrases.hpp"
#include "live/take_snapshot.hpp"

namespace stowage {
namespace {

std::string describe(const SnapshotSummary& summary) {
  const auto pods = [](std::size_t count) { return counted(static_cast<std::int64_t>(count), "pod"); };
  std::vector<std::string> usage;
  if (summary.pods_with_history > 0) usage.push_back("the history of " + pods(summary.pods_with_history));
  if (summary.pods_with_sample > 0) usage.push_back("one sample of " + pods(summary.pods_with_sample));
  return fmt::format(
      "Took {} and {} from {}, with {}.\n", counted(static_cast<std::int64_t>(summary.nodes), "node"),
      pods(summary.pods), printable(summary.context),
      usage.empty() ? "no usage, so loads will be requests" : fmt::to_string(fmt::join(usage, " and ")));
}

Exit run_snapshot(const Arguments& arguments) {
  const SnapshotOptions options = measuring_of(arguments);
  const SnapshotSummary summary = take_snapshot_with_access(
      connection_of(arguments), options, prometheus_access_of(arguments), arguments.text("--output"));
  for (const std::string& warning : summary.warnings) print_warning(warning);
  print_aside(describe(summary));
  return Exit::done;
}

}  // namespace

Command snapshot_command() {
  std::vector<Option> options = {
      {.name = "--output",
       .value = "FILE",
       .help = "Where to write it: gzipped if it ends in .gz, or - for standard output",
       .required = true,
       .letter = 'o',
       .formats = {{".json", ".gz"}, "A snapshot is a Kubernetes List in JSON, gzipped or not"}}};
  for (const auto& more : {measuring_options(), connection_options()})
    options.insert(options.end(), more.begin(), more.end());
  return {.name = "snapshot",
          .summary = "Write what planning needs of a live Kubernetes cluster to a file",
          .options = options,
          .run = run_snapshot};
}

}  // namespace stowage
