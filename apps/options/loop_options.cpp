#include "apps/options/loop_options.hpp"

#include "base/text.hpp"
#include "cluster/input_error.hpp"

namespace stowage {
namespace {

std::optional<service::Seconds> time_or_zero(const Arguments& arguments, const std::string& name) {
  if (among(arguments.text_or_empty(name), {"0", "0s", "0m", "0h", "0d"})) return service::Seconds(0);
  return arguments.duration(name);
}

service::MoveBudget move_budget_of(const Arguments& arguments) {
  const std::string name = "--moves-per-day";
  if (!arguments.has(name)) return {};
  if (arguments.text(name).ends_with('%')) return {0, arguments.share(name).value()};
  return {arguments.count(name).value(), 0};
}

}  // namespace

std::vector<Option> loop_options() {
  return {
      {"--min-saving", "SHARE",
       "Move pods only for a plan that saves so much of the price. The default is 2%"},
      {.name = "--window",
       .value = "WHEN",
       .help = "Consolidate only then, as in \"Mon-Fri 22:00-06:00\". May be repeated. The default is always",
       .repeats = true},
      {"--time-zone", "NAME", "That of the windows, such as Europe/Berlin. The default is UTC"},
      {"--moves-per-day", "N|N%",
       "The most moves in any 24 hours. The default is 100% of the pods, and at least 100"},
      {"--cooldown", "TIME", "A workload that was moved stays for so long. The default is 1h"},
      {"--node-cooldown", "TIME",
       "A node that is new, or was given pods, is kept for so long. The default is 30m"},
      {"--look-ahead", "TIME",
       "Keep room for the most replicas that are expected within it. The default is 24h"},
      {"--max-growth", "SHARE",
       "Buy nodes for Pending pods only up to so much over last week's highest price. The default is 100%"},
      {"--pending-grace", "TIME",
       "Leave a Pending pod to an autoscaler for so long. The default is 10m where one is seen, and else 0"}};
}

service::LoopPolicy loop_policy_of(const Arguments& arguments) {
  service::LoopPolicy policy{
      .min_saving =
          among(arguments.text_or_empty("--min-saving"), {"0", "0%"}) ? 0 : arguments.share("--min-saving"),
      .windows = {arguments.all("--window"),
                  arguments.has("--time-zone") ? arguments.text("--time-zone") : "UTC"},
      .moves_a_day = move_budget_of(arguments),
      .pending_grace = time_or_zero(arguments, "--pending-grace")};
  policy.max_growth = arguments.share("--max-growth").value_or(policy.max_growth);
  policy.cooldown = time_or_zero(arguments, "--cooldown").value_or(policy.cooldown);
  policy.node_cooldown = time_or_zero(arguments, "--node-cooldown").value_or(policy.node_cooldown);
  policy.look_ahead = time_or_zero(arguments, "--look-ahead").value_or(policy.look_ahead);
  if (policy.look_ahead > std::chrono::days(1))
    throw InputError({.field = "--look-ahead"}, arguments.text("--look-ahead"), "is more than a day");
  return policy;
}

}  // namespace stowage
