#include "formats/health/alerts.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "formats/csv/tally.hpp"
#include "formats/health/alert_files.hpp"
#include "formats/input/node_finder.hpp"

namespace stowage {
namespace {

using SeverityMap = decltype(HealthSettings::severities);

/// These fire to show that alerting works, or to inhibit others.
constexpr std::array<std::string_view, 4> always_firing = {"Watchdog", "InfoInhibitor", "DeadMansSwitch",
                                                           "DeadMansSnitch"};

SeverityMap with_usual_meanings(SeverityMap map) {
  for (const char* label : {"p0", "critical", "fatal", "emergency", "disaster", "page"})
    map.emplace(label, Severity::p0);
  for (const char* label : {"p1", "error", "high", "major"}) map.emplace(label, Severity::p1);
  for (const char* label : {"p2", "warning", "warn", "medium", "minor", "low"})
    map.emplace(label, Severity::p2);
  for (const char* label : {"info", "informational", "none"}) map.emplace(label, std::nullopt);
  return map;
}

/// The first of these labels that the alert has, or empty.
std::string first_of(const RawAlert& alert, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (const auto label = alert.labels.find(key); label != alert.labels.end()) return label->second;
  }
  return {};
}

class AlertSorter {
 public:
  AlertSorter(Snapshot& snapshot, const HealthSettings& settings)
      : snapshot_(snapshot), nodes_(snapshot), severities_(with_usual_meanings(settings.severities)) {
    for (const std::string_view name : always_firing) ignored_.insert(folded(name));
    for (const std::string& name : settings.ignored_alerts) ignored_.insert(folded(name));
    for (int at = 0; at < std::ssize(snapshot.pods); ++at) {
      if (std::string name = composed(snapshot.pods[at].name); name != snapshot.pods[at].name)
        decomposed_pods_[std::move(name)] = at;
    }
  }

  void add(const RawAlert& alert) {
    std::string name = first_of(alert, {"alertname"});
    if (name.empty()) name = "unnamed";
    if (alert.state == RawAlert::State::quiet || ignored_.contains(folded(name))) return;
    const std::string label = lower_case(first_of(alert, {"severity", "priority"}));
    const auto meaning = severities_.find(label);
    const bool known = meaning != severities_.end();
    if (known && !meaning->second) return;
    if (alert.state == RawAlert::State::suppressed) return suppressed_.add(name);
    std::vector<Alert>* owner = owner_of(alert, name);
    if (owner == nullptr) return;
    if (label.empty() && !known) {
      without_severity_.add(name);
    } else if (!known && unknown_labels_.insert(label).second) {
      unknown_severities_.add(label);
    }
    owner->push_back({std::move(name), known ? *meaning->second : Severity::p2});
  }

  void warn(const std::string& file, std::vector<std::string>& warnings) const {
    unknown_severities_.warn(
        warnings, file + ": severities that health.severities in the config does not map count as P2");
    without_severity_.warn(warnings, file + ": alerts with no severity count as P2");
    suppressed_.warn(warnings, file + ": left out alerts that are silenced or inhibited");
    on_other_nodes_.warn(warnings, file + ": left out alerts on nodes that the snapshot lacks");
    unplaced_.warn(warnings,
                   file + ": alerts whose host, pod or instance leads to no node count as the cluster's own");
  }

 private:
  /// Null for an alert about a node that is gone, or in another cluster.
  std::vector<Alert>* owner_of(const RawAlert& alert, const std::string& name) {
    // Prometheus renames a metric's own label to exported_* when the scraped target has one of that name.
    const std::string node = first_of(alert, {"exportednode", "node", "kubernetesnode"});
    const std::string host = first_of(alert, {"nodename", "hostname", "host", "server", "machine"});
    std::string pod = first_of(alert, {"exportedpod", "pod", "podname"});
    std::string instance = first_of(alert, {"instance"});
    // This exporter reports on the whole cluster, so where it runs says nothing of where the trouble is.
    const auto is_reporter = [](const std::string& label) {
      return label.find("kube-state-metrics") != std::string::npos;
    };
    if (is_reporter(pod) || is_reporter(first_of(alert, {"job"}))) instance.clear();
    if (is_reporter(pod)) pod.clear();

    std::optional<int> at = nodes_.find(node.empty() ? host : node);
    if (!at && !node.empty()) {
      on_other_nodes_.add(name + " on " + node);
      return nullptr;
    }
    if (!at) at = node_of_pod(first_of(alert, {"exportednamespace", "namespace"}), pod);
    if (!at) at = nodes_.find(instance);
    if (at) return &snapshot_.nodes[*at].alerts;
    for (const std::string& subject : {host, pod, instance}) {
      if (subject.empty()) continue;
      unplaced_.add(fmt::format("{} on {}", name, subject));
      break;
    }
    return &snapshot_.alerts;
  }

  std::optional<int> node_of_pod(const std::string& space, const std::string& name) const {
    auto pod = snapshot_.find_pod(space + "/" + name);
    if (!pod) pod = snapshot_.find_pod(name);
    if (!pod) pod = snapshot_.find_pod(composed(name));
    if (const auto other = decomposed_pods_.find(composed(name)); !pod && other != decomposed_pods_.end())
      pod = other->second;
    return pod ? snapshot_.find_node(snapshot_.pods[*pod].node) : std::nullopt;
  }

  Snapshot& snapshot_;
  NodeFinder nodes_;
  std::map<std::string, int> decomposed_pods_;  ///< By their composed names.
  SeverityMap severities_;
  std::set<std::string> ignored_;
  std::set<std::string> unknown_labels_;
  Tally unknown_severities_;
  Tally without_severity_;
  Tally suppressed_;
  Tally on_other_nodes_;
  Tally unplaced_;
};

void tidy(std::vector<Alert>& alerts) {
  std::ranges::sort(alerts, {}, [](const Alert& alert) { return std::tie(alert.severity, alert.name); });
  alerts.erase(std::unique(alerts.begin(), alerts.end()), alerts.end());
}

}  // namespace

void add_alerts(Snapshot& snapshot, const HealthSettings& settings, const std::filesystem::path& file,
                std::vector<std::string>& warnings) {
  AlertSorter sorter(snapshot, settings);
  for (const RawAlert& alert : read_alert_file(file, warnings)) sorter.add(alert);
  sorter.warn(file.string(), warnings);
  tidy(snapshot.alerts);
  for (Node& node : snapshot.nodes) tidy(node.alerts);
}

}  // namespace stowage
