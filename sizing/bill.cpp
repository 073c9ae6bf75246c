#include "sizing/bill.hpp"

#include <algorithm>
#include <set>

#include "base/phrases.hpp"
#include "cluster/family.hpp"
#include "cluster/input_error.hpp"
#include "cluster/price.hpp"
#include "cluster/traits.hpp"
#include "cluster/usage_span.hpp"
#include "statistics/forecast/history.hpp"

namespace stowage {
namespace {

constexpr std::string_view label_prefix = "label:";

/// By resource, and then by pod. `unknown` where nothing was measured.
using MeanUse = std::map<std::string, std::vector<double>, std::less<>>;

double mean_since(std::span<const Witness> witnesses, Timestamp start) {
  double sum = 0;
  double count = 0;
  for (const Witness& each : witnesses) {
    for (const UsageSample& sample : samples_between(*each.series, start, INT64_MAX)) {
      sum += sample.amount * each.scale;
      ++count;
    }
  }
  return count > 0 ? sum / count : unknown;
}

/// Over the last week. Replicas share their workload's mean, as a new one has seen only part of the day.
MeanUse mean_use_of(const Snapshot& snapshot, const Usage& usage) {
  MeanUse means;
  const auto span = span_of(usage);
  if (!span) return means;
  const Timestamp start = span->last - 7 * seconds_per_day;
  const Lineage lineage(snapshot);
  std::vector<std::string> told_already;
  for (const History& history : attach(snapshot, lineage, usage, told_already)) {
    std::vector<double>& by_pod = means[history.resource] = std::vector(snapshot.pods.size(), unknown);
    for (std::size_t family = 0; family < history.by_family.size(); ++family) {
      const double shared = mean_since(history.by_family[family], start);
      for (const int pod : lineage.families()[family].pods) {
        const double own = traits_of(snapshot).has_namespaces
                               ? unknown
                               : mean_since(witnesses_of(history.by_family[family], pod), start);
        by_pod[pod] = known(own) ? own : shared;
      }
    }
  }
  return means;
}

void require_label(const Snapshot& snapshot, std::string_view key) {
  std::set<std::string_view> keys = {"namespace", "workload"};
  const auto has_it = [&](const Labels& labels) {
    for (const auto& label : labels) keys.insert(label.first);
    return labels.contains(key);
  };
  if (std::ranges::any_of(snapshot.pods, has_it, &Pod::labels) ||
      std::ranges::any_of(snapshot.namespaces, [&](const auto& space) { return has_it(space.second); }))
    return;
  throw InputError(
      {.field = "--cost-by"}, key,
      "is a label of no pod or namespace; " + suggest(key, std::vector(keys.begin(), keys.end())));
}

class Accounts {
 public:
  Accounts(const Snapshot& snapshot, const Usage& usage, std::string_view by)
      : snapshot_(snapshot), by_(by), means_(mean_use_of(snapshot, usage)) {
    if (by == "namespace" || by == "workload") return;
    label_ = by.substr(by.starts_with(label_prefix) ? label_prefix.size() : 0);
    require_label(snapshot, *label_);
  }

  void charge(const Node& node, std::span<const int> pods, const Settings& settings) {
    std::vector<Bill::Share> parts(pods.size());
    double idle = 0;
    for (const auto& [resource, cost] : cost_by_resource(node, settings))
      idle += charge_resource(resource, cost, static_cast<double>(amount_of(node.allocatable, resource)),
                              pods, parts);
    // A daemon runs wherever there is a node, and is not why the node is there.
    const auto weight = [&](std::size_t at) {
      return snapshot_.pods[pods[at]].node_bound ? 0 : parts[at].total();
    };
    double weights = 0;
    for (std::size_t at = 0; at < pods.size(); ++at) weights += weight(at);
    if (weights == 0 && idle > 0) shares_["(nodes without work)"].idle += idle;
    for (std::size_t at = 0; at < pods.size(); ++at) {
      Bill::Share& share = shares_[payer_of(snapshot_.pods[pods[at]])];
      ++share.pods;
      share.used += parts[at].used;
      share.unused += parts[at].unused;
      share.idle += weights > 0 ? idle * weight(at) / weights : 0;
      unmeasured_ +=
          std::ranges::any_of(means_, [&](const auto& each) { return known(each.second[pods[at]]); }) ? 0 : 1;
    }
  }

  Bill close() && {
    Bill bill{.by = std::string(label_.value_or(by_)), .unmeasured = unmeasured_};
    for (auto& [name, share] : shares_) bill.shares.emplace_back(std::move(share)).name = name;
    std::ranges::stable_sort(bill.shares, std::greater(), &Bill::Share::total);
    return bill;
  }

 private:
  /// Returns what is left idle. Where more is promised than the node has, what is used is paid for first.
  double charge_resource(const std::string& resource, double cost, double supply, std::span<const int> pods,
                         std::vector<Bill::Share>& parts) const {
    if (supply <= 0) return cost;
    const auto means = means_.find(resource);
    const auto shares_of = [&](int pod) {
      const auto request = static_cast<double>(amount_of(snapshot_.pods[pod].requests, resource));
      const double use = means != means_.end() && known(means->second[pod]) ? means->second[pod] : request;
      return std::pair(use / supply, std::max(0.0, request - use) / supply);
    };
    double used = 0;
    double unused = 0;
    for (const int pod : pods) {
      used += shares_of(pod).first;
      unused += shares_of(pod).second;
    }
    const double room = std::max(0.0, 1 - used);
    for (std::size_t at = 0; at < pods.size(); ++at) {
      parts[at].used += cost * shares_of(pods[at]).first / std::max(1.0, used);
      parts[at].unused += cost * shares_of(pods[at]).second * (unused > room ? room / unused : 1);
    }
    return cost * std::max(0.0, room - unused);
  }

  std::string payer_of(const Pod& pod) const {
    if (!label_) return by_ == "workload" ? family_of(pod) : pod.space.empty() ? "(none)" : pod.space;
    const auto space = snapshot_.namespaces.find(pod.space);
    for (const Labels* labels :
         {&pod.labels, space == snapshot_.namespaces.end() ? &pod.labels : &space->second}) {
      if (const auto found = labels->find(*label_); found != labels->end() && !found->second.empty())
        return found->second;
    }
    return "(none)";
  }

  const Snapshot& snapshot_;
  std::string_view by_;
  std::optional<std::string_view> label_;
  MeanUse means_;
  std::map<std::string, Bill::Share> shares_;
  int unmeasured_ = 0;
};

}  // namespace

std::map<std::string, double> cost_by_resource(const Node& node, const Settings& settings) {
  const double price = price_of_node(node, settings);
  std::map<std::string, double> costs;
  double sum = 0;
  for (const auto& [resource, amount] : node.allocatable) {
    const double value =
        settings.prices.of(kind_of(resource), 0) * in_natural_units(resource, static_cast<double>(amount));
    if (value > 0) sum += costs[resource] = value;
  }
  if (costs.empty()) return {{"cpu", price}};
  for (auto& [resource, cost] : costs) cost *= price / sum;
  return costs;
}

Bill bill_of(const Snapshot& snapshot, const Settings& settings, const Usage& usage, const std::string& by) {
  const std::string_view usual = traits_of(snapshot).has_namespaces ? "namespace" : "workload";
  Accounts accounts(snapshot, usage, by.empty() ? usual : by);
  std::vector<std::vector<int>> pods_on(snapshot.nodes.size());
  for (int pod = 0; pod < std::ssize(snapshot.pods); ++pod) {
    if (const auto node = snapshot.find_node(snapshot.pods[pod].node)) pods_on[*node].push_back(pod);
  }
  for (std::size_t at = 0; at < pods_on.size(); ++at)
    accounts.charge(snapshot.nodes[at], pods_on[at], settings);
  return std::move(accounts).close();
}

}  // namespace stowage
