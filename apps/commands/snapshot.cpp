
#include <fmt/format.h>

#include "apps/options/cluster_options.hpp"
#include "apps/text/console.hpp"
#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "formats/input/environment.hpp"
#include "live/take_snapshot.hpp"

namespace stowage {
namespace {

std::vector<Option> history_options() {
  return {
      {"--history", "DURATION", "How far back the history goes. The default is 7d"},
      {"--step", "DURATION", "The time between its samples. The default is 5m"},
      {"--prometheus-match", "MATCHERS", "Label matchers that pick this cluster, such as cluster=\"prod\""},
      {"--prometheus-token-file", "FILE", "A bearer token. The default is $STOWAGE_PROMETHEUS_TOKEN"},
      {.name = "--prometheus-header",
       .value = "HEADER",
       .help = "A header that is no secret, such as \"X-Scope-OrgID: team-a\"",
       .repeats = true},
      {"--prometheus-header-file", "FILE", "Secret headers, one a line"},
      {"--prometheus-user", "NAME", "The user for basic authentication"},
      {"--prometheus-password-file", "FILE", "Its password. The default is $STOWAGE_PROMETHEUS_PASSWORD"},
      {"--prometheus-sigv4", "", "Sign queries for Amazon, with the keys in the AWS_ environment variables"},
      {"--prometheus-ca", "FILE", "Certificates to trust instead of the system's, as PEM"}};
}

std::optional<PrometheusSource> prometheus_of(const Arguments& arguments) {
  if (!arguments.has("--prometheus")) {
    for (const Option& option : history_options()) {
      if (arguments.has(option.name)) throw InputError({.field = option.name}, "needs --prometheus");
    }
    return {};
  }
  PrometheusSource source{.url = arguments.text_or_empty("--prometheus"),
                          .token = environment_variable("STOWAGE_PROMETHEUS_TOKEN"),
                          .token_file = arguments.text_or_empty("--prometheus-token-file"),
                          .authorities = arguments.text_or_empty("--prometheus-ca"),
                          .matchers = arguments.text_or_empty("--prometheus-match")};
  using std::chrono::seconds;
  if (const auto history = arguments.duration("--history"))
    source.history = std::chrono::round<seconds>(*history);
  if (const auto step = arguments.duration("--step")) source.step = std::chrono::round<seconds>(*step);
  return source;
}

PrometheusAccess prometheus_access_of(const Arguments& arguments) {
  return {.headers = arguments.all("--prometheus-header"),
          .header_file = arguments.text_or_empty("--prometheus-header-file"),
          .user = arguments.text_or_empty("--prometheus-user"),
          .password = environment_variable("STOWAGE_PROMETHEUS_PASSWORD"),
          .password_file = arguments.text_or_empty("--prometheus-password-file"),
          .sigv4 = arguments.has("--prometheus-sigv4")};
}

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
  const SnapshotOptions options{.metrics = !arguments.has("--no-metrics"),
                                .prometheus = prometheus_of(arguments)};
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
       .letter = 'o'},
      {"--no-metrics", "", "Leave out the usage that metrics.k8s.io serves"},
      {"--prometheus", "URL", "Add the history of pods' cpu and memory from this server"}};
  for (const auto& more : {history_options(), connection_options()})
    options.insert(options.end(), more.begin(), more.end());
  return {.name = "snapshot",
          .summary = "Write what planning needs of a live Kubernetes cluster to a file",
          .options = options,
          .run = run_snapshot};
}

}  // namespace stowage
