#include "statistics/forecast/history.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/sorted_set.hpp"
#include "cluster/input_error.hpp"

namespace stowage {
namespace {

using Kind = Lineage::Match::Kind;

/// Makes one warning of the series that have the same fault.
class Remarks {
 public:
  void add(const Series& series, std::string_view remark) {
    names_[fmt::format("{}: {}", series.file, remark)].push_back(series.subject.name);
  }

  void report(std::vector<std::string>& warnings) {
    constexpr std::size_t shown = 3;
    for (auto& [remark, names] : names_) {
      make_sorted_set(names);
      const std::string more = names.size() > shown ? fmt::format(" and {} more", names.size() - shown) : "";
      names.resize(std::min(names.size(), shown));
      warnings.push_back(
          printable(fmt::format("{}: \"{:.200}\"{}", remark, fmt::join(names, "\", \""), more)));
    }
  }

 private:
  std::map<std::string, std::vector<std::string_view>> names_;
};

Resources largest_supplies(const Snapshot& snapshot) {
  Resources largest;
  for (const Node& node : snapshot.nodes) {
    for (const auto& [name, amount] : node.allocatable) largest[name] = std::max(largest[name], amount);
  }
  return largest;
}

/// "gpu" and "storage" also stand for the nodes' only resource of that kind. Empty when they have none.
std::string supplied_as(const std::string& resource, const Resources& supplies) {
  if (amount_of(supplies, resource) > 0) return resource;
  if (resource != "gpu" && resource != "storage") return {};
  std::vector<std::string> alike;
  for (const auto& [name, amount] : supplies) {
    if (amount > 0 && kind_of(name) == kind_of(resource)) alike.push_back(name);
  }
  return alike.size() == 1 ? alike[0] : "";
}

void check_plausible(const Series& series, double scale, Amount largest) {
  const auto beyond = [&](const UsageSample& sample) {
    return sample.amount * scale > 2 * static_cast<double>(largest);
  };
  if (2 * std::ranges::count_if(series.samples, beyond) <= std::ssize(series.samples)) return;
  const double example = std::ranges::find_if(series.samples, beyond)->amount * scale;
  throw InputError(
      {series.file, series.subject.name, series.resource}, describe_amount(series.resource, example),
      fmt::format("is typical of the series, but no node has more than {}; give the right unit, as "
                  "in --usage cpu_milli=FILE, or cpu_seconds=FILE for a counter",
                  describe_amount(series.resource, static_cast<double>(largest))));
}

int running_replicas(const Snapshot& snapshot, const Family& family) {
  const auto runs = [&](int pod) {
    return !snapshot.pods[pod].pending() && !snapshot.pods[pod].terminating();
  };
  return std::max(1, static_cast<int>(std::ranges::count_if(family.pods, runs)));
}

/// What the family's series measured in each slot, in the order of the series.
std::vector<std::vector<double>> amounts_by_slot(std::span<const Witness> witnesses,
                                                 const Timeline& timeline) {
  std::vector<std::vector<double>> amounts(timeline.size());
  Trace trace;
  for (const Witness& witness : witnesses) {
    trace.assign(timeline.size(), unknown);
    trace_series(*witness.series, witness.scale, timeline, trace);
    for (int slot = 0; slot < timeline.size(); ++slot) {
      if (known(trace[slot])) amounts[slot].push_back(trace[slot]);
    }
  }
  return amounts;
}

}  // namespace

std::vector<History> attach(const Snapshot& snapshot, const Lineage& lineage, const Usage& usage,
                            std::vector<std::string>& warnings) {
  const Resources largest = largest_supplies(snapshot);
  std::map<std::string, History> histories;
  Remarks remarks;
  for (const Series& series : usage) {
    const auto [kind, index] = lineage.find(series.subject);
    const std::string resource = supplied_as(series.resource, largest);
    if (kind == Kind::none) {
      remarks.add(series, "ignored series that name no pod, workload or node of the cluster");
      continue;
    }
    if (kind == Kind::ambiguous) {
      remarks.add(series,
                  "ignored series whose names fit several; add the namespace, or the workload's kind");
      continue;
    }
    if (resource.empty()) {
      remarks.add(series, fmt::format("ignored series of {}, which no node supplies", series.resource));
      continue;
    }
    History& history = histories[resource];
    history.resource = resource;
    history.by_family.resize(lineage.families().size());
    history.by_node.resize(snapshot.nodes.size());
    Witness witness{&series, kind == Kind::pod ? index : Witness::no_pod};
    if (kind == Kind::family) {
      const int replicas = running_replicas(snapshot, lineage.families()[index]);
      if (series.subject.kind == Subject::Kind::replicas) {
        witness.scale = 1.0 / replicas;
      } else if (replicas > 1) {
        remarks.add(series, "took a workload's series for each replica's usage, and not for their sum");
      }
    }
    check_plausible(series, witness.scale, largest.at(resource));
    if (kind == Kind::node) {
      history.by_node[index].push_back(&series);
    } else {
      history.by_family[kind == Kind::pod ? lineage.family_of(index) : index].push_back(witness);
    }
  }
  remarks.report(warnings);

  std::vector<History> result;
  for (auto& [resource, history] : histories) {
    for (auto& witnesses : history.by_family) std::ranges::stable_sort(witnesses, {}, &Witness::pod);
    result.push_back(std::move(history));
  }
  return result;
}

std::span<const Witness> witnesses_of(std::span<const Witness> family, int pod) {
  const auto own = std::ranges::equal_range(family, pod, {}, &Witness::pod);
  return {own.begin(), own.end()};
}

void trace_replicas(std::span<const int> pods, std::span<const Witness> witnesses, const Timeline& timeline,
                    const std::function<void(int pod, Trace&)>& visit) {
  std::vector<std::vector<double>> stand_ins;
  std::vector<std::size_t> taken;
  Trace trace;
  for (const int pod : pods) {
    trace.assign(timeline.size(), unknown);
    const auto own = witnesses_of(witnesses, pod);
    for (const Witness& witness : own) trace_series(*witness.series, witness.scale, timeline, trace);
    for (int slot = 0; own.size() < witnesses.size() && slot < timeline.size(); ++slot) {
      if (known(trace[slot])) continue;
      if (stand_ins.empty()) {
        stand_ins = amounts_by_slot(witnesses, timeline);
        taken.resize(stand_ins.size());
      }
      if (!stand_ins[slot].empty()) trace[slot] = stand_ins[slot][taken[slot]++ % stand_ins[slot].size()];
    }
    visit(pod, trace);
  }
}

}  // namespace stowage
