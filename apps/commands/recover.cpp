#include "scheduler/recover.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "apps/workflows/scheduling_run.hpp"
#include "base/phrases.hpp"

namespace stowage {
namespace {

Json replacement_json(const Replacement& each) {
  return Json::object({{"pod", each.pod},
                       {"from", Json::null_if_empty(each.from)},
                       {"to", Json::null_if_empty(each.to)},
                       {"beside_sibling", each.beside_sibling},
                       {"refusal", Json::null_if_empty(each.refusal)},
                       {"obstacles", obstacles_json(each.obstacles)}});
}

Page page_of(const std::vector<Replacement>& replacements, int waves) {
  Rows placed;
  Rows left;
  bool siblings_in_the_way = false;
  bool held = false;
  for (const Replacement& each : replacements) {
    const std::string from = each.from.empty() ? "(Pending)" : each.from;
    if (!each.to.empty()) {
      placed.push_back(
          {each.pod, from, each.to, each.beside_sibling ? "shares the node with a sibling" : ""});
      continue;
    }
    left.push_back({each.pod, from, each.refusal.empty() ? describe(each.obstacles) : each.refusal});
    siblings_in_the_way |= std::ranges::count(each.obstacles, "sibling", &Obstacle::rule) > 0;
    held |= each.refusal.starts_with("it is held");
  }
  Page page;
  if (replacements.empty()) {
    page.line("No pod needs a replacement.");
    return page;
  }
  page.line(fmt::format("Placed {} of {}, in {}.", placed.size(),
                        counted(std::ssize(replacements), "replacement"), counted(waves, "wave")));
  if (const auto shared = std::ranges::count(replacements, true, &Replacement::beside_sibling); shared > 0)
    page.line(fmt::format("{} of them must share a node with a sibling.", shared));
  if (!placed.empty()) {
    page.gap();
    page.excerpt("llll", {"pod", "from", "to", ""}, std::move(placed), 40);
  }
  if (!left.empty()) {
    page.section("Not placed:");
    page.excerpt("lll", {"pod", "on", "why"}, std::move(left), 40);
  }
  if (siblings_in_the_way) page.section("--share-nodes lets a replacement join a sibling.");
  if (held)
    page.section(
        "--allow lifts the holds sole-replica, job, critical, empty-dir, local-storage, slow-start and "
        "degraded. With --allow start-first, a Deployment's sole replica moves without going down.");
  return page;
}

Exit run_recover(const Arguments& arguments) {
  const SchedulingInputs inputs = load_scheduling_inputs(arguments);
  const Failures failures{arguments.all("--node"), arguments.all("--pod"), arguments.has("--share-nodes")};
  Recovered recovered = recover(inputs.snapshot, inputs.settings, failures, inputs.control());
  Page page = page_of(recovered.replacements, recovered.summary.waves);
  Json json = Json::object({{"replacements", Json::list(recovered.replacements, replacement_json)}});
  deliver(arguments, std::move(recovered), std::move(page), std::move(json));
  return Exit::done;
}

}  // namespace

Command recover_command() {
  return {.name = "recover",
          .summary = "Place the replacements of failed pods, away from their siblings",
          .options = with_scheduling_options(
              {{.name = "--node",
                .value = "NODE",
                .help = "A node that has failed. The default is every fatal node",
                .repeats = true},
               {.name = "--pod",
                .value = "POD",
                .help = "A pod that has failed, or its Pending replacement",
                .repeats = true},
               {"--share-nodes", "", "Let a replacement join a sibling when no other node takes it"}}),
          .run = run_recover};
}

}  // namespace stowage
