#include "apps/options/measuring_options.hpp"

#include "cluster/input_error.hpp"
#include "formats/input/environment.hpp"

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

}  // namespace

std::vector<Option> measuring_options() {
  std::vector<Option> options = history_options();
  options.insert(options.begin(),
                 {{"--no-metrics", "", "Leave out the usage that metrics.k8s.io serves"},
                  {"--prometheus", "URL", "Add the history of pods' cpu and memory from this server"}});
  return options;
}

SnapshotOptions measuring_of(const Arguments& arguments) {
  return {.metrics = !arguments.has("--no-metrics"), .prometheus = prometheus_of(arguments)};
}

PrometheusAccess prometheus_access_of(const Arguments& arguments) {
  return {.headers = arguments.all("--prometheus-header"),
          .header_file = arguments.text_or_empty("--prometheus-header-file"),
          .user = arguments.text_or_empty("--prometheus-user"),
          .password = environment_variable("STOWAGE_PROMETHEUS_PASSWORD"),
          .password_file = arguments.text_or_empty("--prometheus-password-file"),
          .sigv4 = arguments.has("--prometheus-sigv4")};
}

}  // namespace stowage
