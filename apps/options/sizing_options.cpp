#include "apps/options/sizing_options.hpp"

#include <algorithm>

#include "apps/text/console.hpp"
#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "cluster/usage_span.hpp"
#include "formats/input/quantity.hpp"
#include "planner/survey.hpp"

namespace stowage {
namespace {

double share_in(const std::string& option, std::string_view text) {
  return Arguments{.values = {{option, {std::string(text)}}}}.share(option).value_or(0);
}

void read_risks(const Arguments& arguments, SizingPolicy& policy) {
  for (const std::string& given : arguments.all("--risk")) {
    const std::vector<std::string_view> items = list_items(given, ",");
    if (items.empty()) throw InputError({.field = "--risk"}, given, "is not such as 2% or cpu=5%,memory=1%");
    for (const std::string_view item : items) {
      const std::size_t equals = item.find('=');
      const std::string resource =
          equals == std::string_view::npos ? "" : lower_case(trimmed(item.substr(0, equals)));
      if (!resource.empty() && !among(resource, {"cpu", "memory"}))
        throw InputError({.field = "--risk"}, resource, "is neither cpu nor memory");
      const double risk = share_in("--risk", trimmed(item.substr(equals + 1)));
      if (risk < 0.001 || risk > 0.2) throw InputError({.field = "--risk"}, item, "is not from 0.1% to 20%");
      for (std::size_t at = 0; at < sized_resources.size(); ++at) {
        if (resource.empty() || resource == sized_resources[at]) policy.risk[at] = risk;
      }
    }
  }
}

SizingPolicy sizing_policy_of(const Arguments& arguments) {
  SizingPolicy policy{.whole_cpus = arguments.has("--whole-cpus"),
                      .may_change_qos = arguments.has("--change-qos"),
                      .top = arguments.count("--top", 1)};
  read_risks(arguments, policy);
  if (arguments.has("--min-memory")) {
    policy.least_memory = parse_amount(arguments.text("--min-memory"), "memory", Rounding::kubernetes,
                                       {.field = "--min-memory"});
    if (policy.least_memory < 1 << 20)
      throw InputError({.field = "--min-memory"}, arguments.text("--min-memory"),
                       "is under 1Mi; give it a unit, as in 512Mi");
  }
  policy.least_change = arguments.share("--min-change").value_or(policy.least_change);
  if (const auto history = arguments.duration("--min-history"))
    policy.least_days = history->count() / seconds_per_day;
  if (policy.least_days < 1.0 / 24 || policy.least_days > sizing_days)
    throw InputError({.field = "--min-history"}, arguments.text("--min-history"), "is not from 1h to 14d");
  return policy;
}

UsageWindow sizing_window(const Snapshot& snapshot, const Settings& settings) {
  return {.history =
              std::max(forecast_window(snapshot, settings).history, (sizing_days + 1) * seconds_per_day)};
}

}  // namespace

std::vector<Option> with_sizing_options(std::vector<Option> own) {
  own.insert(
      own.end(),
      {{.name = "--risk",
        .value = "[RESOURCE=]SHARE,...",
        .help =
            "How often usage may pass a request: a share of the time for cpu, and of the days for memory. "
            "Default cpu=5%,memory=10%",
        .repeats = true},
       {"--min-history", "DURATION", "Leave what has less usage than this. Default 2d"},
       {"--min-change", "SHARE", "Leave a request that would change by less. Default 10%"},
       {"--min-memory", "QUANTITY", "Advise no less memory than this. Default 32Mi"},
       {"--whole-cpus", "", "Round cpu up to whole cores, as for VMs"},
       {"--change-qos", "", "Let a Guaranteed or a BestEffort pod become Burstable"},
       {"--top", "N", "Change only the N workloads that save most"}});
  return own;
}

void refuse_sizing_options(const Arguments& arguments) {
  for (const Option& option : with_sizing_options({})) {
    if (arguments.has(option.name)) throw InputError(option.name + " needs --rightsize");
  }
}

SizedInputs load_and_advise(const Arguments& arguments) {
  SizedInputs sized{.policy = sizing_policy_of(arguments)};
  sized.inputs = load_inputs_and_usage(arguments, sized.usage, sizing_window, {}, &sized.facts);
  require_listed_pods(sized.inputs.snapshot, "right-size");
  sized.advice =
      advise_sizes(sized.inputs.snapshot, sized.inputs.settings(), sized.usage, sized.facts, sized.policy);
  for (const std::string& warning : sized.advice.warnings) print_warning(warning);
  if (sized.advice.workloads.empty()) {
    throw InputError(
        "there is no cpu or memory usage of this cluster's pods to size them by; take the snapshot with "
        "--prometheus, or "
        "give --usage");
  }
  return sized;
}

}  // namespace stowage
