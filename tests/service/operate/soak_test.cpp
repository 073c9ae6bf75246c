// Two replicas keep a busy cluster, and are killed at random. STOWAGE_SOAK_MINUTES=30 gives the long form.

#include <random>

#include <fmt/format.h>

#include "tests/service/operate/operating.hpp"

namespace stowage::testing {
namespace {

class OperateSoak : public Operating {
 protected:
  static constexpr int deployments = 24;

  int roll(int least, int most) { return std::uniform_int_distribution(least, most)(dice_); }

  void fill_cluster() {
    cloud.emplace(rig(), "karpenter");
    for (int each = 0; each < 6; ++each) cloud->add_node(each % 2 == 0 ? "c4" : "c8");
    std::vector<Json> workloads = {stateful_set_object({.name = "db", .replicas = 3, .millicores = 250}),
                                   deployment_object({"daytime", 1, 1000})};
    for (int number = 0; number < deployments; ++number) {
      workloads.push_back(deployment_object(
          {fmt::format("app{}", number), number % 3 == 0 ? 3 : 1, 100 * roll(1, 5), roll(0, 2), roll(0, 1)}));
    }
    start_served(workloads);
    for (const char* name : {"db", "app0", "app3"}) rig().create(budget_object(name, 1));
    watch_endpoints();
  }

  /// A day lasts two minutes.
  void change_something(int second) {
    const auto scale = [](const std::string& name, int count) {
      rig().patch(deployment_path(name), {{"spec", {{"replicas", count}}}});
    };
    if (second % 60 == 30) scale("daytime", second % 120 == 30 ? roll(8, 14) : 1);
    const int turn = roll(0, 11);
    if (turn == 0) roll_out(fmt::format("app{}", roll(0, deployments - 1)));
    if (turn == 1) scale(fmt::format("app{}", 3 * roll(0, deployments / 3 - 1)), roll(2, 4));
    if (turn != 2) return;
    Json job = job_object({fmt::format("job{}", second), 1, 250});
    job["spec"]["template"]["metadata"]["annotations"]["fake-kubelet/run-seconds"] =
        std::to_string(roll(3, 15));
    rig().create(job);
    jobs_.push_back(name_of(job));
    if (jobs_.size() <= 10) return;
    rig().remove("/apis/batch/v1/namespaces/shop/jobs/" + jobs_.front() + "?propagationPolicy=Background");
    jobs_.erase(jobs_.begin());
  }

  std::unique_ptr<Replica> replica_with(Words options) const {
    options.insert(options.end(),
                   {"--provider=karpenter", "--catalog", catalog(), "--cooldown=10s", "--node-cooldown=10s",
                    "--look-ahead=0", "--pending-grace=0", "--max-growth=1000%", "--moves-per-day=100000",
                    "--repair-wait=20s", "--threads=1", "--config",
                    scratch.write("config.yaml", "search: {evaluations: 9}")});
    return operate(options);
  }

  /// Half of the time the new process has lost the database too, as in another pod.
  void restart(int index) {
    if (replicas.at(index)) log += replicas.at(index)->log() + "KILLED\n";
    replicas.at(index).reset();
    if (roll(0, 1) == 0) ++databases_.at(index);
    replicas.at(index) =
        replica_with({"--yes", "--db", file(fmt::format("{}-{}.db", index, databases_.at(index)))});
  }

  /// -1 while there is none.
  int leader() const {
    for (const int index : {0, 1}) {
      if (replicas.at(index)->log().find("This process leads") != std::string::npos) return index;
    }
    return -1;
  }

  static std::ptrdiff_t count_in(const std::string& text, const std::string& part) {
    std::ptrdiff_t count = 0;
    for (std::size_t at = 0; (at = text.find(part, at + 1)) != std::string::npos;) ++count;
    return count;
  }

  /// Of the second half of the samples, the highest may pass that of the first half by only a little.
  static void expect_flat(const char* who, const std::vector<std::int64_t>& bytes) {
    ASSERT_GE(bytes.size(), 2);
    const auto middle = bytes.begin() + std::ssize(bytes) / 2;
    const std::int64_t early = *std::max_element(bytes.begin(), middle);
    const std::int64_t late = *std::max_element(middle, bytes.end());
    fmt::print("The memory of the {}: at most {} MB in the first half, and {} MB in the second\n", who,
               early >> 20, late >> 20);
    EXPECT_LE(late, early + early / 5 + (8 << 20)) << who;
  }

  std::array<std::unique_ptr<Replica>, 2> replicas;
  std::string log;

 private:
  std::mt19937 dice_{::testing::UnitTest::GetInstance()->random_seed() + 1U};
  std::array<int, 2> databases_{};
  Words jobs_;
};

TEST_F(OperateSoak, NoServiceGoesDownAndNothingIsLeftBehind) {
  const char* minutes = std::getenv("STOWAGE_SOAK_MINUTES");
  const int seconds = minutes == nullptr ? 100 : 60 * std::stoi(minutes);
  install({"mode=apply", "provider=karpenter"});
  fill_cluster();
  for (const int index : {0, 1}) restart(index);
  const auto adviser = replica_with({});
  std::vector<std::int64_t> advisers_bytes;
  std::vector<std::int64_t> leaders_bytes;
  int kills = 0;
  int kills_in_applies = 0;
  const auto start = std::chrono::steady_clock::now();
  for (int second = 0, next_kill = 0; second < seconds; ++second) {
    std::this_thread::sleep_until(start + std::chrono::seconds(second));
    change_something(second);
    if (second >= 10) advisers_bytes.push_back(adviser->resident_bytes());
    const int leading = leader();
    if (leading < 0) continue;
    // The last leader is spared, to show its memory.
    if (3 * second > 2 * seconds) {
      leaders_bytes.push_back(replicas.at(leading)->resident_bytes());
    } else if (const bool applies = rig().has(admission_paths[2]) || !cordoned_nodes().empty();
               second >= next_kill && roll(0, applies ? 2 : 60) == 0) {
      restart(leading);
      ++kills;
      kills_in_applies += applies ? 1 : 0;
      next_kill = second + roll(40, 90);
    }
  }
  ASSERT_TRUE(eventually([&] { return leader() >= 0; }));
  const Replica& last = *replicas.at(leader());
  EXPECT_TRUE(eventually([&] {
    const Json rounds = last.rounds();
    return !rounds.empty() && rounds.at(0).at("state") == "idle" && !rig().has(lease_path) &&
           cloud->machines().size() == rig().items("/api/v1/nodes").size() && cordoned_nodes().empty();
  }));
  EXPECT_EQ(last.status({"--pause", "default"}).status, 0);
  last.await("paused: by an operator");
  log += last.log();
  fmt::print(
      "{} s: {} kills, {} of them in an apply; {} plans applied, {} evictions, {} machines launched, {} "
      "changes of endpoints\n",
      seconds, kills, kills_in_applies, count_in(log, " applied: ") + count_in(log, " partial: "),
      evictions().size(),
      std::ranges::count_if(cloud->calls(),
                            [](const std::string& call) { return call.starts_with("launch"); }) -
          6,
      endpoint_changes());
  EXPECT_GT(kills, 0);
  EXPECT_GT(evictions().size(), 0);
  EXPECT_EQ(count_in(log, " failed: "), 0);
  expect_flat("adviser, which is never killed", advisers_bytes);
  if (minutes != nullptr) expect_flat("last leader", leaders_bytes);
  if (minutes != nullptr || HasFailure()) fmt::print("{}", log);
}

}  // namespace
}  // namespace stowage::testing
