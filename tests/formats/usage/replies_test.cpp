#include <fmt/format.h>

#include "tests/formats/usage/reading.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Replies = UsageReading;

/// Samples a minute apart. `labels` is JSON without its braces.
std::string series(std::string_view labels, const std::vector<std::string>& values) {
  std::vector<std::string> points;
  points.reserve(values.size());
  for (const std::string& value : values)
    points.push_back(fmt::format(R"([{},"{}"])", t0 + 60 * points.size(), value));
  return fmt::format(R"({{"metric":{{{}}},"values":[{}]}})", labels, fmt::join(points, ","));
}

std::string result(const std::vector<std::string>& all, std::string_view query = {}) {
  return fmt::format(R"({{"status":"success","query":"{}","data":{{"resultType":"matrix","result":[{}]}}}})",
                     query, fmt::join(all, ","));
}

const std::string web = R"("namespace":"shop","pod":"web")";

TEST_F(Replies, ReadsPrometheusWithOrWithoutItsEnvelope) {
  const std::string one = series(web, {"0.5", "NaN", "1e-1"});
  for (const std::string& text : {result({one}), "[" + one + "]", one, R"({"result":[)" + one + "]}"}) {
    EXPECT_EQ(listed(read("x.json", text, "cpu")), "shop/web cpu 500@0 100@120\n") << text;
  }
  EXPECT_THAT(warnings, ::testing::Each(HasSubstr("took NaN for a gap")));
}

TEST_F(Replies, NeverTakesAPartialOneForWhole) {
  const std::string whole = result({series(web, {"1"})});
  const auto saying = [&](const std::string& member) { return "{" + member + "," + whole.substr(1); };
  const std::string partial = saying(R"("isPartial":true)");
  for (const std::string& text : {partial, whole + partial, "[" + partial + "]", "---\n" + partial})
    EXPECT_THAT(refusal_of([&] { read("x.json", text, "cpu"); }), HasSubstr("marks a partial reply")) << text;
  EXPECT_THAT(refusal_of([&] { read("x.json", whole + whole.substr(0, whole.size() - 1), "cpu"); }),
              HasSubstr("is cut short"));
  read("x.json", saying(R"("isPartial":false,"warnings":["PromQL info: style"])"), "cpu");
  EXPECT_THAT(warnings, ElementsAre());
  const std::string warned = saying(R"("warnings":["no store"])");
  read("x.json", warned + warned, "cpu");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("may be partial. Prometheus warned: no store")));
}

TEST_F(Replies, KnowsAListWithoutItsLastPage) {
  const std::string first = R"({"kind":"PodMetricsList","metadata":{"continue":"x"},"items":[]})";
  const auto partial = ::testing::Contains(HasSubstr("before its list's last page"));
  read("x.json", first + R"({"kind":"PodMetricsList","metadata":{},"items":[]})");
  EXPECT_THAT(warnings, ::testing::Not(partial));
  read("x.json", first);
  EXPECT_THAT(warnings, partial);
}

TEST_F(Replies, SumsContainersWithoutTheirPodsCgroup) {
  const std::string named = web + R"(,"__name__":"container_memory_working_set_bytes")";
  const std::string app = series(named + R"(,"container":"app")", {"100", "200"});
  const std::string proxy = series(named + R"(,"container":"proxy")", {"30", "30"});
  const std::string sandbox = series(named + R"(,"image":"pause","name":"f3")", {"1", "1"});
  EXPECT_EQ(listed(read("x.json", result({app, proxy, sandbox}))), "shop/web memory 131@0 231@60\n");
  EXPECT_EQ(listed(read("x.json", result({app, series(named, {"131", "235"}), proxy, sandbox}))),
            "shop/web memory 131@0 235@60\n");
  EXPECT_EQ(listed(read("x.json", result({app, proxy, app}))), "shop/web memory 130@0 230@60\n");
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(Replies, RatesACounterAcrossARestart) {
  const std::string raw =
      series(web + R"(,"__name__":"container_cpu_usage_seconds_total")", {"900", "930", "6", "66"});
  for (const char* given : {"", "cpu"}) {
    EXPECT_EQ(listed(read("x.json", result({raw}), given)), "shop/web cpu 500@60 1000@180\n");
  }
}

TEST_F(Replies, RefusesANamelessCounterUntilToldWhatItIs) {
  std::vector<std::string> totals(20);
  for (std::size_t i = 0; i < totals.size(); ++i) totals[i] = std::to_string(6 * i);
  const std::string text = result({series(web, totals)});
  EXPECT_THAT(refusal("x.json", text, "cpu"), HasSubstr("only rise"));
  EXPECT_DOUBLE_EQ(read("x.json", text, "cpu_seconds")[0].samples.back().amount, 100);
}

TEST_F(Replies, TakesTheResourceFromTheQuery) {
  const auto resource_of = [&](const char* query) {
    return listed(read("x.json", result({series(web, {"2"})}, query)));
  };
  EXPECT_EQ(resource_of("sum by (pod) (rate(container_cpu_usage_seconds_total{pod=~'a-b/.*'}[5m]))"),
            "shop/web cpu 2000@0\n");
  EXPECT_EQ(resource_of("container_memory_rss * on (pod) group_left (node) kube_pod_info"),
            "shop/web memory 2@0\n");
  EXPECT_EQ(resource_of("node_namespace_pod_container:container_cpu_usage_seconds_total:sum_irate"),
            "shop/web cpu 2000@0\n");
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(Replies, KnowsASumOverReplicas) {
  const auto kind_from = [&](const char* query) {
    return read("x.json", result({series(R"("workload":"web")", {"2"})}, query))[0].subject.kind;
  };
  EXPECT_EQ(kind_from("sum by (workload) (container_memory_rss)"), Subject::Kind::replicas);
  EXPECT_EQ(kind_from("avg by (workload) (sum by (workload, pod) (container_memory_rss))"),
            Subject::Kind::workload);
}

TEST_F(Replies, AddsUpANodesBusyModes) {
  const auto mode = [](const char* name, const char* value) {
    return series(fmt::format(R"("instance":"n1:9100","pod":"exporter-x","mode":"{}")", name), {value});
  };
  const Usage usage = read("x.json", result({mode("idle", "3"), mode("user", "0.75"), mode("system", "0.25")},
                                            "rate(node_cpu_seconds_total[5m])"));
  EXPECT_EQ(listed(usage), "n1:9100 cpu 1000@0\n");
  EXPECT_EQ(usage[0].subject.kind, Subject::Kind::node);
}

TEST_F(Replies, JoinsMetricsRepliesThatFollowEachOther) {
  const auto reply = [](const char* time) {
    return fmt::format(R"({{"kind":"PodMetricsList","items":[{{"metadata":{{"name":"web","namespace":"shop"}},
      "timestamp":"{}","containers":[{{"name":"a","usage":{{"cpu":"2000000n"}}}},{{"name":"b","usage":{{"cpu":"1m"}}}}]}}]}})",
                       time);
  };
  EXPECT_EQ(listed(read("x.json", reply("2023-11-14T22:13:20Z") + reply("2023-11-14T22:14:20Z"))),
            "shop/web cpu 3@0 3@60\n");
  EXPECT_EQ(listed(read("x.yaml",
                        "apiVersion: metrics.k8s.io/v1beta1\nkind: NodeMetrics\nmetadata: {name: n}\n"
                        "timestamp: 2023-11-14T22:13:20Z\nusage: {memory: 1Ki}\n")),
            "n memory 1024@0\n");
}

TEST_F(Replies, RefusesWithTheCause) {
  const std::string one = series(web, {"1"});
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {result({one}), "does not say which resource"},
           {result({one}, "container_memory_rss / 1024"), "arithmetic"},
           {result({one}, "container_spec_memory_limit_bytes"), "not an amount used"},
           {result({one}, "node_memory_MemAvailable_bytes"), "not an amount used"},
           {result({one}, "avg by (node) (rate(node_cpu_seconds_total[5m]))"), "use sum in place of avg"},
           {result({series(web + R"(,"__name__":"up")", {"1"})}), "of no known resource"},
           {result({series(R"("job":"x")", {"1"})}), "name no pod, workload or node"},
           {result({series(web, {"-1"})}, "container_memory_rss"), "is negative"},
           {result({series(web, {"+Inf"})}, "container_memory_rss"), "is not a finite number"},
           {R"({"status":"error","error":"query timed out"})", "query timed out"},
           {R"({"kind":"Pod","metadata":{}})", "neither a Prometheus result"}}) {
    EXPECT_THAT(refusal("x.json", text), HasSubstr(cause)) << text;
  }
  EXPECT_THAT(refusal("x.json", result({one}, "container_memory_rss"), "cpu"), HasSubstr("was given as cpu"));
}

TEST_F(Replies, ReadsRealOnesOrSaysWhyNot) {
  SKIP_WITHOUT_SHARED();
  const auto read_shared = [&](const std::string& name) {
    const UsageFile file{shared_path("data/metrics/" + name)};
    return read_usage({&file, 1}, warnings);
  };
  EXPECT_EQ(read_shared("node-metrics-3nodes.json").size(), 6);
  EXPECT_EQ(read_shared("pod-metrics-1pod.json").back().samples[0].amount, 2083864.0 * 1024);
  EXPECT_NEAR(read_shared("prom-koku-pod-usage-cpu-cores.json")[3].samples[0].amount, 13.837, 1e-3);
  EXPECT_EQ(read_shared("prom-koku-pod-usage-memory-bytes.json").back().samples[0].amount, 660586496);
  EXPECT_THAT(refusal_of([&] { read_shared("prom-holmes-node-cpu.json"); }),
              HasSubstr("name no pod, workload or node"));
}

}  // namespace
}  // namespace stowage::testing
