#include <ctime>
#include <mutex>

#include <gmock/gmock.h>

#include "base/phrases.hpp"
#include "formats/yaml/yaml_to_json.hpp"
#include "live/apply/cluster_cache.hpp"
#include "live/take_snapshot.hpp"
#include "tests/live/client_mock.hpp"
#include "tests/support/process.hpp"

namespace stowage::testing {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
namespace fs = std::filesystem;

const std::string pod_metrics = "/apis/metrics.k8s.io/v1beta1/pods";
const std::map<std::string, std::string> paths = {
    {"Pod", "/api/v1/pods"},
    {"Node", "/api/v1/nodes"},
    {"Namespace", "/api/v1/namespaces"},
    {"PersistentVolume", "/api/v1/persistentvolumes"},
    {"PersistentVolumeClaim", "/api/v1/persistentvolumeclaims"},
    {"PodDisruptionBudget", "/apis/policy/v1/poddisruptionbudgets"},
    {"ReplicaSet", "/apis/apps/v1/replicasets"},
    {"StatefulSet", "/apis/apps/v1/statefulsets"},
    {"DaemonSet", "/apis/apps/v1/daemonsets"},
    {"Deployment", "/apis/apps/v1/deployments"},
    {"Service", "/api/v1/services"},
    {"ResourceQuota", "/api/v1/resourcequotas"},
    {"HorizontalPodAutoscaler", "/apis/autoscaling/v1/horizontalpodautoscalers"},
    {"ResourceClaim", "/apis/resource.k8s.io/v1/resourceclaims"},
    {"ResourceSlice", "/apis/resource.k8s.io/v1beta1/resourceslices"},
    {"NodePool", "/apis/karpenter.sh/v1beta1/nodepools"},
    {"CSINode", "/apis/storage.k8s.io/v1/csinodes"}};

LoadedSnapshot read(const fs::path& file) { return read_snapshot({&file, 1}); }

MockReply range_result(const json& series) {
  return {200, json{{"status", "success"}, {"data", {{"resultType", "matrix"}, {"result", series}}}}.dump()};
}

/// default/rich uses a quarter of a core and 1 MB. More than `most` points are too many.
MockServer::Answer history_of_rich(std::int64_t most) {
  return [most](MockRequest& request) {
    const auto number = [&](const char* name) { return std::stoll(request.parameters[name]); };
    const bool cpu = request.parameters["query"].find("cpu_usage") != std::string::npos;
    json values = json::array();
    for (auto time = number("start"); time <= number("end"); time += number("step"))
      values.push_back({time, cpu ? "0.25" : "1e+06"});
    if (std::ssize(values) > 11'000) return MockReply{400, R"({"error":"exceeded maximum resolution"})"};
    if (std::ssize(values) > most) return MockReply{422, R"({"error":"too many samples"})"};
    return range_result({{{"metric", {{"namespace", "default"}, {"pod", "rich"}}}, {"values", values}}});
  };
}

class TakeSnapshot : public ::testing::Test {
 protected:
  void SetUp() override { serve(source_path("tests/live/snapshot_objects.yaml")); }

  void answer(const std::string& path, MockServer::Answer with) {
    const std::scoped_lock lock(mutex);
    answers[path] = std::move(with);
  }

  void serve(const fs::path& dump) {
    std::map<std::string, json> items;
    Source source(dump);
    for (const std::string& text :
         dump.extension() == ".yaml" ? yaml_documents_as_json(source) : std::vector{read_text(dump)}) {
      const json document = json::parse(text);
      for (json object : document.value("items", json::array({document}))) {
        json& of_its_kind = items[object["kind"]];
        object.erase("kind");
        of_its_kind.push_back(std::move(object));
      }
    }
    for (const auto& [kind, path] : paths) answer(path, in_turn({page_of(items[kind])}));
  }

  void serve_metrics() {
    const json usage = {{"cpu", "400000000n"}, {"memory", "1Ki"}};
    const auto metrics = [&](const std::string& name) {
      return json{{"metadata", {{"namespace", "default"}, {"name", name}}},
                  {"timestamp", now},
                  {"containers", {{{"name", "x"}, {"usage", usage}}, {{"name", "y"}, {"usage", usage}}}}};
    };
    answer(pod_metrics, in_turn({page_of({metrics("rich"), metrics("static")})}));
    const json node = {{"metadata", {{"name", "a"}}}, {"timestamp", now}, {"usage", usage}};
    answer("/apis/metrics.k8s.io/v1beta1/nodes", in_turn({page_of(json::array({node}))}));
  }

  SnapshotSummary take(const SnapshotOptions& options = {}) {
    return take_snapshot(api.connection(), options, file);
  }

  void expect_nothing_lost(const fs::path& dump) {
    serve(dump);
    take();
    const Snapshot original = read(dump).snapshot;
    EXPECT_FALSE(original.pods.empty());
    EXPECT_TRUE(read(file).snapshot == original) << dump;
    ClusterCache cache(api.connection(), ClusterCache::Use::states_and_files);
    EXPECT_TRUE(cache.read().snapshot == original) << dump;
    SnapshotDraft draft;
    cache.add_to(draft);
    draft.write(folder.path() / "cached.json");
    EXPECT_TRUE(read(folder.path() / "cached.json").snapshot == original) << dump;
    EXPECT_TRUE(cache.read().snapshot == original) << dump;
  }

  Finished command(Words words) {
    if (words[0] == "snapshot") words.insert(words.end(), {"--kubeconfig", api.connection().kubeconfig});
    words.insert(words.begin(), STOWAGE_COMMAND);
    return Process(words).wait();
  }

  const std::string now = describe_time(std::time(nullptr));
  Scratch folder;
  fs::path file = folder.path() / "cluster.json";
  std::mutex mutex;
  std::map<std::string, MockServer::Answer> answers;
  MockServer api{[this](MockRequest& request) {
    const std::scoped_lock lock(mutex);
    return answers.contains(request.path) ? answers[request.path](request) : MockReply{404};
  }};
};

TEST_F(TakeSnapshot, KeepsAllThatIsReadAndNoSecret) {
  expect_nothing_lost(source_path("tests/live/snapshot_objects.yaml"));
  EXPECT_THAT(contents_of(file), Not(HasSubstr("SECRET")));
  EXPECT_EQ(json::parse(contents_of(file))["kind"], "List");
  expect_nothing_lost(source_path("examples/cluster.yaml"));
  for (const auto& each : fs::directory_iterator(source_path("tests/safety/cases")))
    expect_nothing_lost(each.path());
}

TEST_F(TakeSnapshot, KeepsAllThatIsReadOfARealCluster) {
  SKIP_WITHOUT_SHARED();
  file += ".gz";
  expect_nothing_lost(shared_path("data/kubernetes/shop.json.gz"));
  EXPECT_TRUE(contents_of(file).starts_with("\x1f\x8b"));
  expect_nothing_lost(shared_path("data/kubernetes/company.json.gz"));
}

TEST_F(TakeSnapshot, HasNodePoolsWhereTheyCanBeListedAndIsSilentElsewhere) {
  take();
  EXPECT_EQ(read(file).snapshot.node_pools.size(), 3);
  for (const int status : {403, 404}) {
    answer("/apis/karpenter.sh/v1/nodepools", in_turn({{status}}));
    answer(paths.at("NodePool"), in_turn({{status}}));
    EXPECT_THAT(take().warnings, ElementsAre());
    EXPECT_TRUE(read(file).snapshot.node_pools.empty());
  }
  answer(paths.at("NodePool"), in_turn({{500}}));
  EXPECT_THAT(take().warnings, ElementsAre(HasSubstr("Listing nodepools.karpenter.sh failed")));
}

TEST_F(TakeSnapshot, ForgetsAnExpiredListingAndKnowsAnEmptyOneFromAMissingOne) {
  const auto pod = [](const char* name) {
    return json::array({{{"metadata", {{"name", name}}}, {"spec", {{"containers", {{{"name", "main"}}}}}}}});
  };
  answer(paths.at("Pod"),
         in_turn({page_of(pod("gone"), "x"), {410}, page_of(pod("a"), "y"), page_of(pod("b"))}));
  answer(paths.at("PodDisruptionBudget"), in_turn({page_of({})}));
  EXPECT_EQ(take().pods, 2);
  EXPECT_EQ(read(file).snapshot.pods.size(), 2);
  EXPECT_THAT(read(file).warnings, ElementsAre());
}

TEST_F(TakeSnapshot, ACacheGivesNothingThatItCannotProveCurrent) {
  ClusterCache cache(api.connection());
  ASSERT_FALSE(cache.read().snapshot.volumes.empty());
  answer(paths.at("PersistentVolume"), in_turn({{403}}));
  const LiveState state = cache.read();
  EXPECT_TRUE(state.snapshot.volumes.empty());
  EXPECT_THAT(state.warnings,
              Contains(AllOf(HasSubstr("was taken"), HasSubstr("list on persistentvolumes"))));
  for (const MockReply& reply : std::vector<MockReply>{{500}, {200, "{}"}, {200, R"({"items":[)"}}) {
    answer(paths.at("Node"), in_turn({reply}));
    EXPECT_THROW(cache.read(), ApiError) << reply.body;
  }
}

TEST_F(TakeSnapshot, WhatIsForbiddenIsToldNowAndOnEveryReading) {
  answer(paths.at("CSINode"), in_turn({{403}}));
  answer(pod_metrics, in_turn({{403}}));
  EXPECT_THAT(take().warnings, ElementsAre(HasSubstr("list on csinodes.storage.k8s.io"),
                                           HasSubstr("list on pods.metrics.k8s.io")));
  EXPECT_THAT(read(file).warnings, Contains(AllOf(HasSubstr("was taken"), HasSubstr("list on csinodes"))));
}

TEST_F(TakeSnapshot, NoPodStartsFirstWhenWhatCouldForbidItIsHidden) {
  const auto starting_first = [](const Snapshot& snapshot) {
    return std::ranges::count(snapshot.pods, true, &Pod::may_start_first);
  };
  for (const auto& [kind, expected] : std::map<std::string, int>{
           {"Deployment", 0}, {"Service", 0}, {"ResourceQuota", 0}, {"HorizontalPodAutoscaler", 1}}) {
    SetUp();
    answer(paths.at(kind), in_turn({{403}}));
    EXPECT_THAT(take().warnings, ElementsAre(HasSubstr("is forbidden")));
    EXPECT_EQ(starting_first(read(file).snapshot), expected) << kind;
    EXPECT_EQ(starting_first(ClusterCache(api.connection()).read().snapshot), expected) << kind;
  }
}

TEST_F(TakeSnapshot, AFailureLeavesTheOldFile) {
  folder.write("cluster.json", "old");
  answer(paths.at("PersistentVolume"), in_turn({{500}}));
  EXPECT_THROW(take(), ApiError);
  answer(paths.at("PodDisruptionBudget"), in_turn({{403, R"({"message":"forbidden"})"}}));
  const Finished failed = command({"snapshot", "-o", file});
  EXPECT_EQ(failed.status, 2);
  EXPECT_THAT(failed.err,
              AllOf(HasSubstr("list on poddisruptionbudgets.policy"), Not(HasSubstr("internal"))));
  EXPECT_EQ(contents_of(file), "old");
}

TEST_F(TakeSnapshot, HistoryComesInPiecesAndWinsOverTheSample) {
  serve_metrics();
  const MockServer prometheus(history_of_rich(6000));
  const SnapshotSummary summary = take({.prometheus = {{.url = prometheus.url() + "/prefix/",
                                                        .token_file = folder.write("token", "SECRET\n"),
                                                        .matchers = "cluster=\"a\"",
                                                        .history = 24h * 8,
                                                        .step = 1min}}});
  EXPECT_EQ(summary.pods_with_history, 1);
  EXPECT_EQ(summary.pods_with_sample, 1);
  std::vector<std::tuple<std::string, std::string, std::size_t, double>> found;
  for (const Series& series : read(file).usage)
    found.emplace_back(series.subject.name, series.resource, series.samples.size(),
                       series.samples.back().amount);
  const decltype(found) expected = {{"default/rich", "cpu", 11521, 250},
                                    {"default/rich", "memory", 11521, 1e6},
                                    {"default/static", "cpu", 1, 800},
                                    {"default/static", "memory", 1, 2048},
                                    {"a", "cpu", 1, 400},
                                    {"a", "memory", 1, 1024}};
  EXPECT_EQ(found, expected);
  MockRequest first = prometheus.requests().at(0);
  EXPECT_EQ(first.path, "/prefix/api/v1/query_range");
  EXPECT_EQ(first.headers["Authorization"], "Bearer SECRET");
  EXPECT_THAT(first.parameters["query"], HasSubstr(",cluster=\"a\"}"));
  EXPECT_THAT(contents_of(file), Not(HasSubstr("SECRET")));
}

TEST_F(TakeSnapshot, HistoryThatCannotBeHadIsAnError) {
  for (const auto& [reply, expected] : std::vector<std::pair<MockReply, std::string>>{
           {range_result(json::array()), "has no history of any pod"},
           {{400, R"({"error":"parse error"})"}, "parse error (HTTP 400)"},
           {{422, R"({"error":"too many samples"})"}, "too many samples"},
           {{200, "{}"}, "is not the result of a range query"}}) {
    const MockServer prometheus(in_turn({reply}));
    EXPECT_THAT(message_of<std::exception>([&] { take({.prometheus = {{prometheus.url()}}}); }),
                HasSubstr(expected));
  }
  EXPECT_FALSE(fs::exists(file));
}

TEST_F(TakeSnapshot, OtherCommandsUseItsUsageUnlessGivenTheirOwn) {
  serve_metrics();
  const MockCertificate own;
  const MockServer prometheus(history_of_rich(11'000), &own);
  const ScopedVariable token("STOWAGE_PROMETHEUS_TOKEN", "from-the-environment");
  EXPECT_THAT(command({"snapshot", "-o", "-", "--prometheus", prometheus.url()}).err,
              HasSubstr("is not trusted"));
  const Finished taken = command({"snapshot", "-o", "-", "--prometheus", prometheus.url(), "--prometheus-ca",
                                  own.file, "--history", "2d"});
  EXPECT_EQ(taken.err,
            "Took 4 nodes and 13 pods from mock, with the history of 1 pod and one sample of 1 pod.\n");
  EXPECT_EQ(prometheus.requests().at(0).headers["Authorization"], "Bearer from-the-environment");

  folder.write("cluster.json", taken.out);
  const auto measured = [&](const Words& words) {
    const Finished inspected = command(words);
    EXPECT_EQ(inspected.status, 0) << inspected.err;
    json usage = json::parse(inspected.out)["usage"];
    return std::pair<int, int>(usage["cpu"]["pods_with_usage"], usage["memory"]["pods_with_usage"]);
  };
  EXPECT_EQ(measured({"inspect", file, "--json"}), std::pair(2, 2));
  const fs::path table = folder.write("own.csv", "time,pod,cpu_milli\n" + now + ",default/static,5\n");
  EXPECT_EQ(measured({"inspect", file, "--json", "--usage", table}), std::pair(1, 2));
  EXPECT_EQ(command({"snapshot", "-o", "-", "--no-metrics"}).out.find("Usage"), std::string::npos);
}

}  // namespace
}  // namespace stowage::testing
