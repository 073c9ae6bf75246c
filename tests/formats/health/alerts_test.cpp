#include "formats/health/alerts.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/config/config.hpp"
#include "tests/formats/health/three_nodes.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct Found {
  std::vector<std::string> alerts;  ///< "node name P0", with "cluster" for none.
  std::vector<std::string> warnings;
};

Found alerts_in(std::string_view text, const HealthSettings& settings = {}) {
  Snapshot snapshot = testing::three_nodes();
  Found found;
  add_alerts(snapshot, settings, testing::Scratch().write("alerts", text), found.warnings);
  snapshot.nodes.push_back({.name = "cluster", .alerts = snapshot.alerts});
  for (const Node& node : snapshot.nodes) {
    for (const auto& [name, severity] : node.alerts)
      found.alerts.push_back(fmt::format("{} {} P{}", node.name, name, static_cast<int>(severity)));
  }
  return found;
}

Found read_labels(std::string_view labels) {
  return alerts_in(
      fmt::format(R"([{{"labels": {{"alertname": "X", "severity": "critical", {}}}}}])", labels));
}

TEST(Alerts, CountOnlyWhenFiringInEveryFormat) {
  const std::string disk = R"({"alertname": "Disk", "severity": "critical", "node": "a")";
  const std::string other = R"({"alertname": "Other", "severity": "critical", "node": "c")";
  const auto alert = [](const std::string& labels, const std::string& state) {
    return R"({"labels": )" + labels + "}, " + state + "}";
  };
  const std::string active = alert(disk, R"("status": {"state": "active", "silencedBy": []})");
  const std::vector<std::string> files = {
      "[" + active + "," + active + "]",
      "// saved by hand\n[" + active + "]",
      R"([{"labels": {"alertname": "Group"}, "alerts": [)" + active + "]}]",
      R"({"version": "4", "status": "firing", "alerts": [)" + alert(disk, R"("status": "firing")") + "," +
          alert(other, R"("status": "resolved")") + "]}",
      R"({"status": "success", "data": {"alerts": [)" + alert(disk, R"("state": "firing")") + "," +
          alert(other, R"("state": "pending")") + "]}}",
      R"({"data": {"result": [{"value": [1, "1"], "metric": )" + disk +
          R"(, "alertstate": "firing"}}, {"value": [1, "1"], "metric": )" + other +
          R"(, "alertstate": "pending"}}]}})",
      "node,alert,severity\na,Disk,P0\n",
      "Today\r\n\r\nName; Host; Level; Status\r\nDisk; A; Critical; Firing\r\nX; c; High; Resolved\r\n"};
  for (const std::string& file : files) {
    const Found found = alerts_in(file);
    EXPECT_THAT(found.alerts, ElementsAre("a Disk P0")) << file;
    EXPECT_THAT(found.warnings, IsEmpty()) << file;
  }
  const Found silenced = alerts_in("[" + alert(disk, R"("status": {"state": "suppressed"})") + "]");
  EXPECT_THAT(silenced.alerts, IsEmpty());
  EXPECT_THAT(silenced.warnings, ElementsAre(HasSubstr(R"(silenced or inhibited: "Disk")")));
  EXPECT_THAT(alerts_in("[]").alerts, IsEmpty());
}

TEST(Alerts, FindTheirNode) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"("node": "a", "instance": "10.0.0.3:8080")", "a"},
      {R"("exported_node": "a", "node": "c")", "a"},
      {R"("nodename": "B")", "b.east.internal"},
      {R"("instance": "10.0.0.3:9100")", "c"},
      {R"("instance": "[fd00::2]:9100")", "b.east.internal"},
      {R"("instance": "https://a.example.com:10250/metrics")", "a"},
      {R"("instance": "10.0.0.3:9100", "pod": "node-exporter-gone")", "c"},
      {R"("namespace": "shop", "pod": "web", "instance": "10.0.0.3:8080")", "a"},
      {R"("namespace": "shop", "pod": "kube-state-metrics-1", "instance": "10.0.0.3:8080")", "cluster"},
      {R"("job": "apiserver")", "cluster"}};
  for (const auto& [labels, owner] : cases) {
    const Found found = read_labels(labels);
    EXPECT_THAT(found.alerts, ElementsAre(owner + " X P0")) << labels;
    EXPECT_THAT(found.warnings, IsEmpty()) << labels;
  }
}

TEST(Alerts, AreReportedWhenTheirNodeIsUnknown) {
  const Found gone = read_labels(R"("node": "z")");
  EXPECT_THAT(gone.alerts, IsEmpty());
  EXPECT_THAT(gone.warnings, ElementsAre(HasSubstr(R"(nodes that the snapshot lacks: "X on z")")));
  for (const char* labels :
       {R"("instance": "10.0.0.9:9100")", R"("instance": "b.west.internal")", R"("pod": "gone")"}) {
    const Found found = read_labels(labels);
    EXPECT_THAT(found.alerts, ElementsAre("cluster X P0"));
    EXPECT_THAT(found.warnings, ElementsAre(HasSubstr("leads to no node")));
  }
}

TEST(Alerts, ThatAlwaysFireOrOnlyInformDoNotCount) {
  const Found found = alerts_in(
      "node,alertname,severity\n,Watchdog,critical\n,InfoInhibitor,\na,Throttled,info\n,Beat,none\n");
  EXPECT_THAT(found.alerts, IsEmpty());
  EXPECT_THAT(found.warnings, IsEmpty());
}

TEST(Alerts, TakeTheirSeveritiesFromTheConfig) {
  const std::string file = "node,alert,severity\na,A,SEV1\na,B,warning\nc,C,critical\nc,Noisy,error\n";
  const Found usual = alerts_in(file);
  EXPECT_THAT(usual.alerts, ElementsAre("a A P2", "a B P2", "c C P0", "c Noisy P1"));
  EXPECT_THAT(usual.warnings, ElementsAre(HasSubstr(R"(count as P2: "sev1")")));

  const testing::Scratch scratch;
  const Settings settings = read_config(
      scratch.write("c.yaml", "health: {severities: {Sev1: p0, warning: ignore}, ignored_alerts: [Noisy]}"));
  EXPECT_EQ(read_config(scratch.write("c.json", config_json(settings))), settings);
  const Found mapped = alerts_in(file, settings.health);
  EXPECT_THAT(mapped.alerts, ElementsAre("a A P0", "c C P0"));
  EXPECT_THAT(mapped.warnings, IsEmpty());
}

TEST(Alerts, RefuseOtherFiles) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "is empty"},
      {R"({"status": "error", "error": "too many requests"})",
       R"("too many requests" is an error from the server)"},
      {R"({"kind": "List", "items": []})", "is not an alert"},
      {R"([{"labels": {"alertname": "X"}, "state": "fired"}])",
       R"([0].state: "fired" is not an alert's state)"},
      {R"([{"labels": {"alertname": "X"})", "is not valid JSON"},
      {"node,alert\na,X\n", R"(no column is named "severity")"},
      {"nod,severity\na,P0\n", R"(no column is named "node")"},
      {"node,severity,state\na,P0,on fire\n", R"(line 2: state: "on fire")"}};
  for (const auto& each : cases)
    EXPECT_THAT(testing::refusal_of([&] { alerts_in(each.first); }), HasSubstr(each.second));
}

TEST(Alerts, DoNotComeFromARowOfTotals) {
  const Found found = alerts_in("node,alert,severity\na,Total,critical\nTotal,,1\n");
  EXPECT_THAT(found.alerts, ElementsAre("a Total P0"));
  EXPECT_THAT(found.warnings, ElementsAre(HasSubstr("line 3, a row of totals")));
}

}  // namespace
}  // namespace stowage
