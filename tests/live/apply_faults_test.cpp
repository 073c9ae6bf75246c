// Applies through a proxy that misbehaves, while the workloads change. STOWAGE_FAULT_SEEDS=50 tries more
// seeds.

#include <random>

#include <fmt/format.h>

#include "tests/live/apply_fixture.hpp"
#include "tests/live/rig/neighbours.hpp"

namespace stowage::testing {
namespace {

int fault_seed_count() {
  const char* given = std::getenv("STOWAGE_FAULT_SEEDS");
  return given == nullptr ? 3 : std::stoi(given);
}

class ApplyFaults : public Applying, public ::testing::WithParamInterface<int> {
 protected:
  struct App {
    RigApp shape;
    bool stateful = false;
    bool starts_first = false;
    int per_wave = 1;
    int fewest_wanted = 0;
    bool reshaped = false;  ///< Scaled down, or rolled out.

    std::string path() const {
      return fmt::format("/apis/apps/v1/namespaces/shop/{}/{}", stateful ? "statefulsets" : "deployments",
                         shape.name);
    }
  };

  int roll(int least, int most) { return std::uniform_int_distribution(least, most)(dice_); }

  /// Every third seed has no churn, so that each pod must land as planned.
  static bool has_churn() { return GetParam() % 3 != 0; }

  void set_workloads() {
    std::vector<Json> workloads;
    for (const int replicas : {1, 1, 2, 2, 3, 3, 8}) {
      App app{.shape = {fmt::format("app{}", apps_.size()), replicas, 200, roll(0, 4), roll(0, 2)},
              .stateful = replicas > 1 && replicas < 8 && roll(0, 3) == 0,
              .per_wave = std::max(1, replicas / 4),
              .fewest_wanted = replicas};
      app.starts_first = replicas == 1 || (!app.stateful && roll(0, 1) == 0);
      workloads.push_back(app.stateful ? stateful_set_object(app.shape) : deployment_object(app.shape));
      apps_[app.shape.name] = app;
    }
    set_scene(workloads);
    rig().remove(shop_budgets);
  }

  Json shuffled_waves() {
    std::vector<std::vector<Json>> waves(3);
    for (const auto& [name, app] : apps_) {
      std::vector<Json> pods = pods_of(name);
      std::ranges::shuffle(pods, dice_);
      for (int i = 0; i < std::min<int>(app.shape.replicas, 3 * app.per_wave); ++i)
        waves[i / app.per_wave].push_back((app.starts_first ? move_first : move)(pods[i], "b"));
    }
    for (std::vector<Json>& wave : waves) std::ranges::shuffle(wave, dice_);
    return waves;
  }

  void disturb() {
    App& app = std::next(apps_.begin(), roll(0, 6))->second;
    const std::vector<Json> pods = pods_of(app.shape.name);
    const Json pod = pods.empty() ? Json() : pods[roll(0, static_cast<int>(pods.size()) - 1)];
    const int kind = roll(0, 9);
    if (kind < 5 && !pod.is_null() && is_serving(pod)) {
      set_ready(name_of(pod), false);
      std::this_thread::sleep_for(std::chrono::seconds(roll(2, 6)));
      set_ready(name_of(pod), true);
    } else if (kind == 5 && !pod.is_null()) {
      rig().request("DELETE", pod_path(name_of(pod)));
    } else if (kind == 6 && !app.stateful) {
      app.reshaped = true;
      rig().patch(
          app.path(),
          {{"spec",
            {{"template", {{"metadata", {{"annotations", {{"rollout", std::to_string(dice_())}}}}}}}}}});
    } else if (kind > 6) {
      const int wanted = std::max(2, app.shape.replicas + roll(-1, 2));
      app.reshaped = true;
      app.fewest_wanted = std::min(app.fewest_wanted, wanted);
      rig().patch(app.path(), {{"spec", {{"replicas", wanted}}}});
    }
  }

  /// A sibling may fail between a look and the eviction that follows it, which no client can prevent. So an
  /// eviction is sound if the workload could spare the pod as it left, or at a listing since the last
  /// eviction. A move that starts first takes nothing from its workload. When an apply stops, it is enough
  /// that another pod serves.
  static void expect_sound_evictions(const Words& calls, const std::map<std::string, App>& apps,
                                     const Observations& seen, bool done) {
    std::optional<std::uint64_t> looked;
    for (const std::string& line : calls) {
      const Json call = Json::parse(line);
      if (call.contains("lists")) {
        looked = call.at("lists");
        continue;
      }
      const auto look = std::exchange(looked, std::nullopt);
      if (call.at("status") != 201) continue;
      const PodLife& life = seen.lives.at(call.at("evicts"));
      const App& app = apps.at(life.app);
      const int spared = !app.starts_first ? app.per_wave : done ? 0 : app.fewest_wanted;
      const int least = std::max(1, app.fewest_wanted - spared);
      const auto could_spare = [&](std::uint64_t version) {
        return !life.served_at(version) || seen.serving(life.app, version) > least;
      };
      EXPECT_TRUE(could_spare(life.stopped - 1) || (look && could_spare(*look))) << life.name;
    }
  }

  void expect_a_true_report(const Applied& run, const Json& waves, const Observations& seen) const {
    const Words evicted = evictions();
    const bool done = run.report.at("outcome") == "done";
    std::set<std::string> replacements;
    std::size_t index = 0;
    for (const Json& wave : waves) {
      for (const Json& planned : wave) {
        const Json& told = run.report.at("moves").at(index++);
        SCOPED_TRACE(told.dump());
        const PodLife& old = seen.lives.at(planned.at("uid"));
        EXPECT_EQ(told.at("evicted"), std::ranges::count(evicted, text_at(planned, "/uid")) > 0);
        if (!has_churn()) {
          EXPECT_EQ(told.at("landed"), "b");
        }
        if (told.at("replacement").is_null()) {
          EXPECT_TRUE(!done || told.at("evicted") == false || apps_.at(old.app).reshaped);
          EXPECT_TRUE(!done || old.stopped != 0);
          continue;
        }
        EXPECT_TRUE(replacements.insert(told.at("replacement")).second);
        EXPECT_TRUE(std::ranges::any_of(seen.lives, [&](const auto& each) {
          const PodLife& life = each.second;
          return told.at("replacement") == "shop/" + life.name && life.app == old.app &&
                 life.created > old.created &&
                 (told.at("landed") == life.node || (!done && told.at("landed").is_null())) &&
                 (!done || !life.readiness.empty() || !old.served_at(old.stopped - 1));
        }));
      }
    }
  }

  std::map<std::string, App> apps_;

 private:
  std::mt19937 dice_{static_cast<unsigned>(GetParam())};
};

INSTANTIATE_TEST_SUITE_P(Seed, ApplyFaults, ::testing::Range(0, fault_seed_count()));

TEST_P(ApplyFaults, NoWorkloadFallsShortAndTheReportIsTrue) {
  set_workloads();
  const Json waves = shuffled_waves();
  plan(waves, {}, {{"settings", {{"allow", Words{"sole-replica", "start-first"}}}}});
  const FaultyProxy proxy(rig(), {"--seed", std::to_string(GetParam())});
  const auto applying =
      start({"--kubeconfig", proxy.reroute(rig().kubeconfig_of("stowage-apply")), "--steering",
             GetParam() % 2 == 0 ? "policy" : "webhook", "--budget-timeout", "1m"});
  await_line(*applying, "Wave 1");
  for (int change = 0; has_churn() && change < 10 && !applying->ended(); ++change) {
    std::this_thread::sleep_for(std::chrono::milliseconds(roll(0, 3000)));
    disturb();
  }

  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, has_churn() && run.status != 0 ? "stopped" : "done"));
  const Observations observed = seen();
  expect_sound_evictions(proxy.calls(), apps_, observed, run.status == 0);
  expect_a_true_report(run, waves, observed);
  fmt::print("seed {}: {} after {} evictions. {}\n", GetParam(), text_at(run.report, "/outcome"),
             evictions().size(), text_at(run.report, "/reason"));
  if (HasFailure()) fmt::print("{}{}", run.err, run.out);
}

}  // namespace
}  // namespace stowage::testing
