// Debian's Prometheus, on loopback.

#include <ctime>
#include <optional>
#include <regex>
#include <thread>

#include <fmt/format.h>

#include "formats/sizing_reader.hpp"
#include "formats/usage/usage_reader.hpp"
#include "live/client/http.hpp"
#include "tests/live/prometheus_fixture.hpp"

namespace stowage::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

/// Without the programs these tests are skipped, or fail if STOWAGE_REQUIRE_PROMETHEUS is set.
class RealPrometheus : public WithHistory {
 protected:
  void SetUp() override {
    if (Process({"sh", "-c", "command -v prometheus && command -v promtool"}).wait().status != 0) {
      if (std::getenv("STOWAGE_REQUIRE_PROMETHEUS") != nullptr) FAIL() << "prometheus is not on PATH";
      GTEST_SKIP() << "prometheus and promtool are not on PATH: install Debian's prometheus";
    }
    const Finished made =
        Process({"promtool", "tsdb", "create-blocks-from", "openmetrics", "--max-block-duration=200h",
                 folder.write("history", history()), folder.path() / "data"})
            .wait();
    ASSERT_EQ(made.status, 0) << made.err;
  }

  /// shop/web has two containers, each of a quarter of a core and 1 MB, and a series for the whole pod.
  std::string history() const {
    std::string text;
    for (const bool cpu : {true, false}) {
      for (const char* container : {"", "app", "proxy"}) {
        for (int second = 0; second < 26 * 3600; second += 60) {
          text += fmt::format("container_{}{{namespace=\"shop\",pod=\"web\",container=\"{}\"}} {} {}\n",
                              cpu ? "cpu_usage_seconds_total" : "memory_working_set_bytes", container,
                              cpu ? second / 4 : 1'000'000, now - 25 * 3600L + second);
        }
      }
    }
    return text + troubles() + "# EOF\n";
  }

  /// app is throttled in half of its periods, and OOM-killed once, at its limit. proxy's kill was long ago.
  std::string troubles() const {
    std::string text;
    const auto add = [&](std::string_view metric, std::string_view labels,
                         const std::function<int(int)>& value) {
      for (int minute = 0; minute < 26 * 60; ++minute)
        text += fmt::format("{}{{namespace=\"shop\",pod=\"web\",{}}} {} {}\n", metric, labels, value(minute),
                            now - 25 * 3600L + 60L * minute);
    };
    const std::string app = R"(container="app")";
    const std::string proxy = R"(container="proxy")";
    add("container_cpu_cfs_periods_total", app, [](int minute) { return 600 * minute; });
    add("container_cpu_cfs_throttled_periods_total", app, [](int minute) { return 300 * minute; });
    add("kube_pod_container_resource_limits", app + R"(,resource="memory")", [](int) { return 3'000'000; });
    add("kube_pod_container_status_restarts_total", app, [](int minute) { return minute < 600 ? 0 : 1; });
    add("kube_pod_container_status_restarts_total", proxy, [](int) { return 1; });
    for (const std::string& each : {app, proxy})
      add("kube_pod_container_status_last_terminated_reason", each + R"(,reason="OOMKilled")",
          [](int) { return 1; });
    add("container_oom_events_total", R"(container="unlimited")",
        [](int minute) { return minute < 900 ? 0 : 1; });
    return text;
  }

  /// Returns its URL, once it is ready.
  std::string start(const Words& flags, const std::string& config = "{}") {
    Words words = {"prometheus", "--web.listen-address=127.0.0.1:0",
                   "--config.file=" + folder.write("config", config).string(),
                   "--storage.tsdb.path=" + (folder.path() / "data").string()};
    words.insert(words.end(), flags.begin(), flags.end());
    const Process& started = server.emplace(words);
    const std::regex listening(R"("Listening on" address=(127\.0\.0\.1:\d+))");
    for (int tries = 0; tries < 3000 && !started.ended(); ++tries) {
      const std::string log = started.err();
      if (std::smatch found;
          log.find("Server is ready") != std::string::npos && std::regex_search(log, found, listening))
        return "http://" + found.str(1);
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    throw std::runtime_error("Prometheus did not start: " + started.err());
  }

  void expect_whole_history() const {
    const Usage usage = taken().usage;
    ASSERT_EQ(usage.size(), 2);
    for (const Series& series : usage) {
      EXPECT_EQ(series.subject.name, "shop/web");
      EXPECT_EQ(series.samples.size(), 289);
      for (const UsageSample& sample : series.samples)
        ASSERT_EQ(sample.amount, series.resource == "cpu" ? 500 : 2e6);
    }
  }

  std::time_t now = std::time(nullptr);
  std::optional<Process> server;
};

TEST_F(RealPrometheus, GivesItsHistoryForTheRightPassword) {
  // The hash is bcrypt's of the password below.
  const std::string users =
      "basic_auth_users: {me: $2b$04$xK1tk7O2tdkVoqnv8Y2DsuePUibVPNhDMNzZjRudeHF4qmXcJLj86}";
  const std::string url = start({"--web.config.file=" + folder.write("web", users).string()});
  EXPECT_THAT(snapshot_from(url).err, HasSubstr("HTTP 401"));
  const ScopedVariable password("STOWAGE_PROMETHEUS_PASSWORD", "open sesame");
  EXPECT_THAT(snapshot_from(url, {"--prometheus-user", "you"}).err, HasSubstr("HTTP 401"));
  const Finished done = snapshot_from(url, {"--prometheus-user", "me"});
  ASSERT_EQ(done.status, 0) << done.err;
  expect_whole_history();
}

TEST_F(RealPrometheus, GivesEachContainersUsageOomKillsAndThrottling) {
  ASSERT_EQ(snapshot_from(start({})).status, 0);
  SizingFacts facts;
  read_snapshot_and_sizes({&file, 1}, &facts);
  const auto seen_in = [](const std::vector<ContainerSeries>& all) {
    std::set<std::pair<std::string, double>> seen;
    for (const auto& [container, series] : all) {
      for (const UsageSample& sample : series.samples) seen.emplace(container, sample.amount);
    }
    return seen;
  };
  using ::testing::ElementsAre;
  using ::testing::Pair;
  EXPECT_THAT(seen_in(facts.usage),
              ElementsAre(Pair("app", 250), Pair("app", 1e6), Pair("proxy", 250), Pair("proxy", 1e6)));
  EXPECT_THAT(seen_in(facts.oom_kills), ElementsAre(Pair("app", 3e6), Pair("unlimited", 0)));
  EXPECT_THAT(seen_in(facts.throttling), ElementsAre(Pair("app", 500)));
}

TEST_F(RealPrometheus, GivesItInPiecesWhenAQueryIsTooLarge) {
  const std::string url = start({"--query.max-samples=200"});
  const Finished done = snapshot_from(url);
  ASSERT_EQ(done.status, 0) << done.err;
  expect_whole_history();
  EXPECT_THAT(HttpClient({.url = url}).send({.path = "/metrics"}).body,
              HasSubstr(R"(code="422",handler="/api/v1/query_range")"));
}

TEST_F(RealPrometheus, ThatAlwaysTimesOutGivesNoSnapshot) {
  const Finished failed = snapshot_from(start({"--query.timeout=0s"}));
  EXPECT_EQ(failed.status, 2);
  EXPECT_THAT(failed.err, ::testing::ContainsRegex("timed out.*HTTP 503"));
  EXPECT_FALSE(std::filesystem::exists(file));
}

TEST_F(RealPrometheus, WhoseRemoteStoreIsAwayIsKnownToBePartialLiveAndSaved) {
  const MockServer store(in_turn({{500, "away"}}));
  const std::string url = start({}, "remote_read: [{read_recent: true, url: '" + store.url() + "'}]");
  ASSERT_EQ(snapshot_from(url).status, 0);
  EXPECT_THAT(taken().warnings, Contains(HasSubstr("cpu may be partial")));

  const HttpReply reply =
      HttpClient({.url = url}).send({.path = "/api/v1/query?query=container_memory_working_set_bytes"});
  const UsageFile saved{folder.write("saved.json", reply.body)};
  std::vector<std::string> warnings;
  EXPECT_EQ(read_usage({&saved, 1}, warnings).size(), 1);
  EXPECT_THAT(warnings, Contains(HasSubstr("saved.json: may be partial")));
}

}  // namespace
}  // namespace stowage::testing
