// What every rule and every term promises, checked along random walks over random clusters.

#include <algorithm>

#include <gtest/gtest.h>

#include "models/rules/capacity.hpp"
#include "planner/random.hpp"
#include "planner/state.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/random_cluster.hpp"

namespace stowage::testing {
namespace {

/// A state and an oracle that undergo the same changes, legal or not.
class Walk {
 public:
  explicit Walk(int seed)
      : scenario(random_cluster(seed)),
        model(scenario.snapshot, scenario.settings),
        state(model, costs()),
        oracle(scenario.snapshot, scenario.settings),
        random(seed) {}

  const std::string& pod_name(PodId pod) const { return scenario.snapshot.pods[pod].name; }
  const std::string& node_name(NodeId node) const { return scenario.snapshot.nodes[node].name; }
  NodeId any_node() { return random.below(model.problem().node_count()); }

  void move(PodId pod, NodeId to) {
    if (state.placement().node_of(pod) != no_node) {
      state.lift(pod);
      oracle.lift(pod_name(pod));
    }
    if (to == no_node) return;
    state.put(pod, to);
    oracle.put(pod_name(pod), node_name(to));
  }

  void step() {
    const PodId pod = random.below(model.problem().pod_count());
    const PodFacts& facts = model.problem().pod(pod);
    if (facts.clearable) move(pod, random.one_in(2) ? facts.home : no_node);
    if (facts.movable) move(pod, random.one_in(3) ? facts.home : any_node());
    state.set_spare(any_node(), random.one_in(2));
    if (random.one_in(3)) detour();
  }

  Scenario scenario;
  Model model;
  std::vector<const Term*> terms;  ///< The state's, by objective.
  State state;
  Oracle oracle;
  Random random;

 private:
  std::vector<State::Cost> costs() {
    std::vector<State::Cost> all;
    for (const Objective objective : all_objectives) {
      terms.push_back(all.emplace_back(model.term(objective).clone()).term.get());
    }
    return all;
  }

  /// Changes that the oracle never sees, because they are reverted.
  void detour() {
    const State::Mark start = state.mark();
    for (int i = 0; i < 4 && !model.problem().movable().empty(); ++i) {
      const PodId pod = random.pick(model.problem().movable());
      if (state.placement().node_of(pod) != no_node) state.lift(pod);
      if (!random.one_in(4)) state.put(pod, any_node());
      state.set_spare(any_node(), random.one_in(2));
      if (random.one_in(2)) std::ignore = state.cost();
    }
    state.revert(start);
  }
};

TEST(TermContract, TheIncrementalValueEqualsTheFullOne) {
  for (int seed = 0; seed < seeds(150); ++seed) {
    Walk walk(seed);
    for (int step = 0; step < 40; ++step, walk.step()) {
      for (const Objective objective : all_objectives) {
        const Term& term = *walk.terms[static_cast<int>(objective)];
        const double full = walk.model.term(objective).full(walk.state.placement());
        // Occupancy sums its curves in single precision.
        const double tolerance = (objective == Objective::occupancy ? 1e-5 : 1e-9) * (1 + std::abs(full));
        ASSERT_NEAR(term.value(walk.state.placement()), full, tolerance)
            << name_of(objective) << ", seed " << seed << ", step " << step;
      }
    }
  }
}

TEST(TermContract, AConstantTermNeverChanges) {
  int constant = 0;
  for (int seed = 0; seed < seeds(150); ++seed) {
    Walk walk(seed);
    for (int step = 0; step < 30; ++step) walk.step();
    for (const Objective objective : all_objectives) {
      const Term& term = walk.model.term(objective);
      if (term.varies()) continue;
      ++constant;
      EXPECT_NEAR(term.full(walk.state.placement()), term.full(walk.model.start()), 1e-9)
          << name_of(objective) << ", seed " << seed;
    }
  }
  EXPECT_GT(constant, 0);
}

TEST(RuleContract, HoldsAndGradesEqualTheOracles) {
  for (int seed = 0; seed < seeds(150); ++seed) {
    const Walk walk(seed);
    const Problem& problem = walk.model.problem();
    for (PodId pod = 0; pod < problem.pod_count(); ++pod) {
      ASSERT_EQ(problem.pod(pod).movable, walk.oracle.movable(walk.pod_name(pod))) << "seed " << seed;
      ASSERT_EQ(problem.pod(pod).clearable, walk.oracle.clearable(walk.pod_name(pod))) << "seed " << seed;
    }
    for (NodeId node = 0; node < problem.node_count(); ++node) {
      ASSERT_EQ(problem.node(node).grade == Grade::fatal, walk.oracle.fatal(walk.node_name(node)))
          << "seed " << seed;
    }
  }
}

/// Notes in `seen` the rules that refuse.
void compare_verdicts(const Walk& walk, PodId pod, NodeId node, Oracle::Names& seen) {
  const Placement& placement = walk.state.placement();
  const Problem& problem = placement.problem();
  const ClassId kind = problem.pod(pod).kind;
  Oracle::Names expected = walk.oracle.refusals(walk.pod_name(pod), walk.node_name(node));
  seen.insert(expected.begin(), expected.end());
  const auto refusal = walk.state.refusal(pod, node);
  ASSERT_EQ(walk.state.admits(pod, node), !refusal);
  ASSERT_TRUE(refusal ? expected.contains(refusal->rule) && !refusal->reason.empty() : expected.empty())
      << (refusal ? refusal->reason : "the oracle says " + *expected.begin());
  std::size_t fixed = 0;
  for (const char* rule :
       {"node-state", "node-affinity", "taint", "volume", "volume-driver", "cross-architecture"})
    fixed += expected.erase(rule);
  ASSERT_EQ(problem.eligible(kind).contains(node), fixed == 0);
  Oracle::Names found;
  if (!fits(placement, node, kind, problem.sizes().nothing())) found.insert("capacity");
  for (const auto& rule : walk.state.rules()) {
    if (rule->concerns(kind) && !rule->admits(placement, pod, node)) found.emplace(rule->name());
  }
  ASSERT_EQ(found, expected);
}

TEST(RuleContract, EachRulesVerdictEqualsTheOracles) {
  Oracle::Names seen;
  for (int seed = 0; seed < seeds(150); ++seed) {
    Walk walk(seed);
    for (int step = 0; step < 60 && !walk.model.problem().movable().empty(); ++step) {
      const PodId pod = walk.random.pick(walk.model.problem().movable());
      NodeId place = walk.state.placement().node_of(pod);
      walk.move(pod, no_node);
      for (int trial = 0; trial < 4; ++trial) {
        const NodeId node = walk.any_node();
        ASSERT_NO_FATAL_FAILURE(compare_verdicts(walk, pod, node, seen))
            << "seed " << seed << ": " << walk.pod_name(pod) << " on " << walk.node_name(node);
        if (walk.state.admits(pod, node)) place = node;
      }
      walk.move(pod, place);
      // The colocation rule counts on this: no plan breaks it on a node where it held.
      if (walk.scenario.snapshot.colocations.empty()) walk.step();
    }
  }
  EXPECT_EQ(seen, (Oracle::Names{"capacity", "colocation", "host-port", "node-affinity", "node-state",
                                 "pod-affinity", "pod-anti-affinity", "taint", "terminating-share",
                                 "topology-spread", "volume", "volume-driver", "cross-architecture"}));
}

TEST(RuleContract, AnEndStateIsInvalidJustWhenTheOracleSaysSoAndIsThenUnsettled) {
  Oracle::Names seen;
  for (int seed = 0; seed < seeds(150); ++seed) {
    Walk walk(seed);
    const Placement& placement = walk.state.placement();
    for (int step = 0; step < 20; ++step, walk.step()) {
      Oracle::Names released;
      for (NodeId node = 0; node < placement.problem().node_count(); ++node) {
        if (!placement.kept(node)) released.insert(walk.node_name(node));
      }
      Oracle::Names expected;
      if (walk.oracle.strands_a_pod(released)) expected.insert("pod-affinity");
      if (!walk.oracle.leaves_the_reserve(released)) expected.insert("reserve");
      Oracle::Names found;
      for (const auto& rule : walk.state.rules()) {
        if (rule->complaint(placement)) found.emplace(rule->name());
      }
      ASSERT_EQ(found, expected) << "seed " << seed << ", step " << step;
      ASSERT_TRUE(found.empty() || !walk.state.settled()) << "seed " << seed << ", step " << step;
      ASSERT_TRUE(std::ranges::includes(walk.oracle.releasable(), released)) << "seed " << seed;
      seen.merge(found);
    }
  }
  EXPECT_EQ(seen, (Oracle::Names{"pod-affinity", "reserve"}));
}

TEST(RuleContract, DoingNothingIsSettled) {
  for (int seed = 0; seed < seeds(300); ++seed) {
    Walk walk(seed);
    walk.state.set_all_spare(true);
    EXPECT_TRUE(walk.state.settled()) << "seed " << seed;
  }
}

}  // namespace
}  // namespace stowage::testing
