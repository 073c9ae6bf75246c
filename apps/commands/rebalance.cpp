#include "scheduler/rebalance.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "apps/text/wording.hpp"
#include "apps/workflows/scheduling_run.hpp"
#include "base/phrases.hpp"

namespace stowage {
namespace {

Json hot_node_json(const HotNode& hot) {
  Json held = Json::object();
  for (const auto& [hold, pods] : hot.held) held.add(hold, pods);
  return Json::object({{"node", hot.node},
                       {"resource", hot.resource},
                       {"before", hot.before},
                       {"after", hot.after},
                       {"moves", hot.moves},
                       {"stays_hot", hot.stays_hot},
                       {"held", held},
                       {"homeless", hot.homeless},
                       {"heaviest", Json::null_if_empty(hot.heaviest)},
                       {"obstacles", obstacles_json(hot.obstacles)}});
}

std::string why_hot(const HotNode& hot) {
  std::vector<std::string> reasons;
  reasons.reserve(hot.held.size() + 1);
  for (const auto& [hold, pods] : hot.held) {
    reasons.push_back(counted(pods, "pod") + (hold == "survive" ? " left, as more moves would break --survive"
                                                                : " held as " + hold));
  }
  if (hot.homeless > 0) {
    reasons.push_back(fmt::format("{} with no receiver. For the heaviest, {}, {}",
                                  counted(hot.homeless, "pod"), hot.heaviest, describe(hot.obstacles)));
  }
  return reasons.empty() ? "its load belongs to no pod" : fmt::to_string(fmt::join(reasons, "; "));
}

Page page_of(const Rebalanced& result, double threshold, bool measured) {
  Page page;
  const std::string basis =
      fmt::format("{} by {}", percent(threshold, 0), measured ? "measured or forecast load" : "requests");
  if (result.hot_nodes.empty()) {
    page.line(fmt::format("No node is above {}.", basis));
    return page;
  }
  Rows nodes;
  Rows still_hot;
  for (const HotNode& hot : result.hot_nodes) {
    nodes.push_back(
        {hot.node, hot.resource, percent(hot.before), percent(hot.after), std::to_string(hot.moves)});
    if (hot.stays_hot) still_hot.push_back({hot.node, why_hot(hot)});
  }
  page.line(fmt::format("Above {}: {} now, and {} after {} in {}.", basis, counted(std::ssize(nodes), "node"),
                        still_hot.size(), counted(result.summary.moves, "move"),
                        counted(result.summary.waves, "wave")));
  page.gap();
  page.excerpt("llrrr", {"node", "resource", "before", "after", "moves"}, std::move(nodes), 40);
  if (!still_hot.empty()) {
    page.section("These stay hot:");
    page.excerpt("ll", {"node", "why"}, std::move(still_hot), 20);
  }
  return page;
}

Exit run_rebalance(const Arguments& arguments) {
  const Balance balance{arguments.share("--threshold").value_or(Balance{}.threshold),
                        arguments.share("--receivers-under")};
  const SchedulingInputs inputs = load_scheduling_inputs(arguments);
  Rebalanced result = rebalance(inputs.snapshot, inputs.settings, balance, inputs.control());
  Page page = page_of(result, balance.threshold, !inputs.snapshot.forecast.empty());
  Json json = Json::object(
      {{"threshold", balance.threshold}, {"hot_nodes", Json::list(result.hot_nodes, hot_node_json)}});
  deliver(arguments, std::move(result), std::move(page), std::move(json));
  return Exit::done;
}

}  // namespace

Command rebalance_command() {
  return {.name = "rebalance",
          .summary = "Cool hot nodes with the fewest, heaviest moves",
          .options = with_scheduling_options(
              {{"--threshold", "SHARE", "A node above this load is hot. The default is 80%"},
               {"--receivers-under", "SHARE",
                "Let any node under this load receive, in turn, instead of the least loaded"}}),
          .run = run_rebalance};
}

}  // namespace stowage
