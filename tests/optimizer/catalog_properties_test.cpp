// What every run with a catalog promises, over random clusters.

#include "cluster/new_nodes.hpp"
#include "optimizer/checkpoint.hpp"
#include "planner/bounds/whole_nodes.hpp"
#include "planner/market/market.hpp"
#include "planner/outcome.hpp"
#include "planner/random.hpp"
#include "tests/optimizer/fronts.hpp"
#include "tests/support/random_cluster.hpp"

namespace stowage::testing {
namespace {

double cheapest_price_in(const stowage::Run& run) {
  return run.summary.plans.at(1).objectives[Objective::resource];
}

std::pair<int, int> duties_left_by(const stowage::Run& run) {
  return {run.summary.plans.at(1).left_pending, run.summary.plans.at(1).left_on_fatal_nodes};
}

/// The snapshot that the plan leaves has the plan's price, and its new nodes are real ones.
void expect_a_real_end(const Snapshot& snapshot, const Settings& settings, const Plan& plan) {
  const Snapshot end = after(snapshot, plan);
  EXPECT_EQ(existing_count(end), std::ssize(plan.kept));
  EXPECT_TRUE(std::ranges::is_sorted(end.nodes, {}, &Node::name));
  EXPECT_NEAR(Problem(end, settings).price_today(), plan.objectives[Objective::resource], 1e-6);
}

TEST(CatalogProperties, EveryPlanPassesTheVerifierAndTheOracleWithinTheLimits) {
  std::size_t bought = 0;
  for (int seed = 0; seed < seeds(48); ++seed) {
    SCOPED_TRACE(seed);
    auto [snapshot, settings] =
        with_a_catalog(seed % 2 == 0 ? random_cluster(seed + 1) : guarded_cluster(seed + 1), seed);
    if (seed % 6 == 1) settings.survive = Survive::node;
    const Front front(snapshot, with_little_effort(settings));
    for (const Plan& plan : front.plans) {
      bought += plan.provision.size();
      std::map<std::string, int> by_pool;
      for (const Provision& added : plan.provision) {
        const int count = ++by_pool[snapshot.nodes[snapshot.find_node(added.like).value()].pool];
        for (const PoolLimits& limits : settings.provision.pools) EXPECT_LE(count, limits.max_new_nodes);
      }
    }
    expect_a_real_end(snapshot, settings, front.plans.front());
  }
  EXPECT_GT(bought, 200U);
}

TEST(CatalogProperties, ACatalogNeverMakesTheCheapestPlanDearerUnlessItHousesMorePods) {
  int cheaper = 0;
  int houses_more = 0;
  for (int seed = 0; seed < seeds(32); ++seed) {
    const auto [bare, settings] = random_cluster(seed);
    const Snapshot snapshot = with_a_catalog({bare, settings}, seed).snapshot;
    const stowage::Run without = optimize(bare, with_little_effort(settings));
    const stowage::Run with = optimize(snapshot, with_little_effort(settings));
    if (with.steps[1].left_pending != without.steps[1].left_pending ||
        duties_left_by(with) != duties_left_by(without)) {
      ++houses_more;
      continue;
    }
    EXPECT_LE(cheapest_price_in(with), cheapest_price_in(without)) << "seed " << seed;
    cheaper += cheapest_price_in(with) < cheapest_price_in(without) ? 1 : 0;
  }
  EXPECT_GT(cheaper, 5);
  EXPECT_GT(houses_more, 0);
}

TEST(CatalogProperties, NoPlanIsCheaperThanTheBoundOverTheWholeCatalog) {
  int bounded = 0;
  for (int seed = 0; seed < seeds(32); ++seed) {
    const auto [snapshot, settings] = with_a_catalog(random_cluster(seed), seed);
    const stowage::Run run = optimize(snapshot, with_little_effort(settings));
    const Problem base(snapshot, settings);
    std::vector<std::string> warnings;
    std::vector<Offer> offers = offers_for(base, warnings);
    if (offers.empty()) continue;
    const Snapshot wider = with_absent_nodes(snapshot, run.roster.new_nodes);
    Market market(base, std::move(offers), nullptr);
    const Relaxation& relaxation = market.relaxation_for(end_of(Problem(wider, settings), run.steps[1]), {});
    // A run never reports a bound above its own plan, so this asks without telling the plan's price.
    const double bound = whole_node_bound(relaxation, 2 * cheapest_price_in(run) + 1, {});
    EXPECT_GE(cheapest_price_in(run), bound - 1e-6) << "seed " << seed;
    bounded += bound > 0.8 * cheapest_price_in(run) ? 1 : 0;
  }
  EXPECT_GT(bounded, 10);
}

TEST(CatalogProperties, TermsCountNewNodesAndTheirDaemonsAsAFullCountDoes) {
  for (int seed = 0; seed < seeds(60); ++seed) {
    const auto [bare, settings] = with_a_catalog(random_cluster(seed), seed);
    Random random(seed);
    std::vector<Provision> added;
    for (const char* name : {"new-1", "new-2", "new-3"})
      added.push_back({name, random.pick(bare.catalog).name, "z" + std::to_string(random.below(4)),
                       random.pick(bare.nodes).name});
    const Snapshot snapshot = with_absent_nodes(bare, added);
    const Model model(snapshot, settings);
    ASSERT_EQ(do_nothing(model).summary, do_nothing(Model(bare, settings)).summary) << "seed " << seed;
    for (const Objective objective : all_objectives) {
      std::vector<State::Cost> costs;
      costs.push_back({model.term(objective).clone()});
      State state(model, std::move(costs));
      for (int step = 0; step < 30 && !model.problem().movable().empty(); ++step) {
        const State::Mark start = state.mark();
        const PodId pod = random.pick(model.problem().movable());
        const auto any_new = [&] { return model.problem().existing_count() + random.below(added.size()); };
        if (state.placement().node_of(pod) != no_node) state.lift(pod);
        if (!random.one_in(3)) state.put(pod, any_new());
        state.set_spare(any_new(), random.one_in(3));
        if (random.one_in(2)) state.revert(start);
        const double full = model.term(objective).full(state.placement());
        ASSERT_NEAR(state.cost(), full, 1e-5 * (1 + std::abs(full)))
            << name_of(objective) << ", seed " << seed;
      }
    }
  }
}

TEST(CatalogProperties, ARunEndsAlikeOnTwoThreadsAndFromACheckpointOfEitherSearch) {
  int in_second_search = 0;
  int in_first_search = 0;
  for (int seed = 0; seed < seeds(5); ++seed) {
    const auto [snapshot, usual] = with_a_catalog(random_cluster(seed), seed);
    const Settings settings = with_little_effort(usual, 17);
    const stowage::Run whole = optimize(snapshot, settings, {.threads = 1});
    for (const double share : {0.2, 0.7}) {
      std::atomic<bool> stop = false;
      std::string saved;
      optimize(snapshot, settings,
               {.stop = &stop,
                .save_checkpoint = [&](std::string_view bytes) { saved = bytes; },
                .report_progress = [&](const RunProgress& progress) { stop = progress.share_done > share; }});
      ++(decode_checkpoint(saved).shortlist.empty() ? in_first_search : in_second_search);
      EXPECT_EQ(optimize(snapshot, settings, {.threads = 2, .resume_from = saved}), whole) << "seed " << seed;
    }
  }
  EXPECT_GT(in_first_search, 0);
  EXPECT_GT(in_second_search, 0);
}

}  // namespace
}  // namespace stowage::testing
