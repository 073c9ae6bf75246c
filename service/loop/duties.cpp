#include "service/loop/duties.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "optimizer/searches.hpp"

namespace stowage::service {
namespace {

bool is_on_a_fatal_node(const Snapshot& snapshot, const DutyTerms& terms, std::string_view node) {
  const auto at = snapshot.find_node(node);
  return at && terms.condition.is_fatal[*at];
}

bool is_young(const DutyTerms& terms, const std::string& pod) {
  const auto since = terms.sightings.pending.find(pod);
  return since != terms.sightings.pending.end() && since->second > terms.pending_before;
}

/// Sets a snapshot up for one plan of duties, for as long as it lives. A copy of a large one is too dear.
class OnlyDuties {
 public:
  template <typename Test>
  OnlyDuties(Snapshot& snapshot, Test is_left_alone) : snapshot_(snapshot), nodes_(snapshot.nodes) {
    for (Node& node : snapshot.nodes) node.scale_down_disabled = true;
    for (Pod& pod : snapshot.pods) {
      if (!is_left_alone(pod)) continue;
      pod.unsupported.emplace_back("is left alone");
      marked_.push_back(&pod);
    }
  }
  OnlyDuties(const OnlyDuties&) = delete;
  OnlyDuties& operator=(const OnlyDuties&) = delete;

  ~OnlyDuties() {
    snapshot_.nodes = std::move(nodes_);
    for (Pod* pod : marked_) pod->unsupported.pop_back();
  }

 private:
  Snapshot& snapshot_;
  std::vector<Node> nodes_;
  std::vector<Pod*> marked_;
};

/// The scheduler needs no help with the pods that fit as things are.
bool does_more_than_the_scheduler(const Plan& plan) {
  return count_moves(plan) > 0 || !plan.provision.empty();
}

std::string beneficiaries_of(const Plan& plan, const Snapshot& snapshot, const DutyTerms& terms) {
  std::vector<std::string> placed;
  std::vector<std::string> nodes;
  for (const Wave& wave : plan.waves) {
    for (const Move& move : wave) {
      if (move.from.empty()) placed.push_back(move.pod);
      if (is_on_a_fatal_node(snapshot, terms, move.from) && std::ranges::count(nodes, move.from) == 0)
        nodes.push_back(move.from);
    }
  }
  std::vector<std::string> parts;
  if (!nodes.empty()) parts.push_back("takes pods off the fatal " + some_of(nodes));
  if (!placed.empty()) parts.push_back("makes room for " + some_of(placed));
  return fmt::format("it {}", fmt::join(parts, ", and "));
}

Plan plan_due_duties(Snapshot& snapshot, const Settings& settings, const DutyTerms& terms,
                     const RunControl& control) {
  const auto plan_if = [&](bool others_may_move) {
    const OnlyDuties scope(snapshot, [&](const Pod& pod) {
      return pod.node.empty() ? is_young(terms, pod.name)
                              : !others_may_move && !is_on_a_fatal_node(snapshot, terms, pod.node);
    });
    return plan_for_duties(snapshot, settings, control);
  };
  Plan plan = plan_if(true);
  std::ptrdiff_t others = 0;
  for (const Wave& wave : plan.waves) {
    others += std::ranges::count_if(wave, [&](const Move& move) {
      return !move.from.empty() && !is_on_a_fatal_node(snapshot, terms, move.from);
    });
  }
  return others <= terms.most_moves ? plan : plan_if(false);
}

/// The young Pending pods, if the scheduler cannot place them all.
std::vector<std::string> pods_awaiting_room(Snapshot& snapshot, const Settings& settings,
                                            const DutyTerms& terms, const RunControl& control) {
  std::vector<InstanceType> catalog = std::exchange(snapshot.catalog, {});
  const OnlyDuties scope(snapshot, [](const Pod& pod) { return !pod.node.empty(); });
  std::vector<std::string> pods = plan_for_duties(snapshot, settings, control).notes.left_pending;
  snapshot.catalog = std::move(catalog);
  std::erase_if(pods, [&](const std::string& pod) { return !is_young(terms, pod); });
  return pods;
}

}  // namespace

int count_moves(const Plan& plan) {
  std::ptrdiff_t count = 0;
  for (const Wave& wave : plan.waves)
    count += std::ranges::count_if(wave, [](const Move& move) { return !move.from.empty(); });
  return static_cast<int>(count);
}

Duties find_duties(Snapshot& snapshot, const Settings& settings, const DutyTerms& terms,
                   const RunControl& control) {
  const auto is_due = [&](const Pod& pod) {
    if (pod.node_bound || pod.terminating()) return false;
    return pod.pending() ? !is_young(terms, pod.name) : is_on_a_fatal_node(snapshot, terms, pod.node);
  };
  if (std::ranges::any_of(snapshot.pods, is_due)) {
    Plan plan = plan_due_duties(snapshot, settings, terms, control);
    if (does_more_than_the_scheduler(plan)) {
      std::string reason = beneficiaries_of(plan, snapshot, terms);
      return {std::move(plan), std::move(reason)};
    }
  }
  if (std::ranges::none_of(snapshot.pods, [&](const Pod& pod) { return is_young(terms, pod.name); }))
    return {};
  return {.waiting = pods_awaiting_room(snapshot, settings, terms, control)};
}

}  // namespace stowage::service
