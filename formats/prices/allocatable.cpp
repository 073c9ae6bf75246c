#include "formats/prices/allocatable.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/traits.hpp"
#include "formats/csv/tally.hpp"
#include "formats/prices/type_names.hpp"

namespace stowage {
namespace {

constexpr Amount catalog_mebibyte = gibibyte / 1024;

/// The kubelet keeps back this share of what lies between the bracket before and `up_to`.
struct Bracket {
  double up_to;
  double share;
};

// In millicores, and in MiB.
constexpr auto usual_cpu_brackets =
    std::to_array<Bracket>({{1000, 0.06}, {2000, 0.01}, {4000, 0.005}, {HUGE_VAL, 0.0025}});
constexpr auto azure_cpu_brackets =
    std::to_array<Bracket>({{1000, 0.06}, {2000, 0.04}, {4000, 0.02}, {HUGE_VAL, 0.01}});
constexpr auto memory_brackets =
    std::to_array<Bracket>({{4096, 0.25}, {8192, 0.2}, {16'384, 0.1}, {131'072, 0.06}, {HUGE_VAL, 0.02}});

double kept_back(double amount, std::span<const Bracket> brackets) {
  double kept = 0;
  double from = 0;
  for (const auto& [up_to, share] : brackets) {
    kept += share * std::max(0.0, std::min(amount, up_to) - from);
    from = up_to;
  }
  return kept;
}

/// What the network interfaces of most AWS types of this size have addresses for.
int usual_pods(const TypeName& name, double cores) {
  if (among(name.size, {"nano", "micro"})) return 4;
  if (name.size == "small" || cores < 2) return 8;
  if (name.size == "medium") return 17;
  return cores < 4 ? 29 : cores < 16 ? 58 : 234;
}

/// Managed node groups stop at 110 pods on all but the largest types. Types with accelerators or many disks
/// have few addresses, and so have some old ones.
int cautious_pods(const TypeName& name, double cores) {
  int most = name.family == "t2" ? 44 : 110;
  if (name.is_accelerated() || name.series == "d" || name.family == "x1e") most = cores < 16 ? 8 : 29;
  if (name.generation <= 4 && among(name.series, {"c", "m"}) && cores < 4) most = 12;
  return std::min(most, usual_pods(name, cores));
}

/// The other end of what is likely. Types have had more addresses since the eighth generation.
int ample_pods(const TypeName& name, double cores) {
  const bool is_recent = name.generation > 8 || (name.generation == 8 && !name.options.starts_with('g')) ||
                         (name.generation == 7 && name.series == "g");
  if (is_recent) {
    constexpr auto by_cores = std::to_array<std::pair<double, int>>(
        {{1, 40}, {2, 78}, {4, 118}, {8, 158}, {24, 394}, {32, 632}, {48, 1010}, {HUGE_VAL, 1514}});
    return std::ranges::lower_bound(by_cores, cores, {}, &std::pair<double, int>::first)->second;
  }
  if (name.series == "t" && among(name.size, {"small", "large"})) return name.size == "small" ? 11 : 35;
  return cores >= 48 ? 737 : cores >= 12 ? 234 : usual_pods(name, cores);
}

/// In MiB. The reserve grows with the limit on pods, so where that is unknown, it is taken to be high.
double aws_memory(const InstanceType& type, const TypeName& name, double cores, double memory) {
  const auto given = static_cast<double>(amount_of(type.allocatable, "pods")) / 1000;
  const double pods = given > 0 ? given : ample_pods(name, cores);
  if (type.architecture == "arm64") memory -= 64;
  return memory - std::ceil(0.075 * memory) - (255 + 11 * pods) - 100;
}

/// The least that a node of each type offers.
std::map<std::string, Resources, std::less<>> offered_by_nodes(const Snapshot& snapshot) {
  std::map<std::string, Resources, std::less<>> offered;
  for (const Node& node : snapshot.nodes) {
    for (const char* resource : {"cpu", "memory", "pods"}) {
      const Amount amount = amount_of(node.allocatable, resource);
      if (amount == 0) continue;
      Amount& least = offered[node.instance_type].try_emplace(resource, amount).first->second;
      least = std::min(least, amount);
    }
  }
  return offered;
}

/// How much more than the estimate this cluster's kubelets keep back, as the median of its types.
Resources shortfalls(const std::vector<InstanceType>& types,
                     const std::map<std::string, Resources, std::less<>>& offered) {
  Resources medians;
  for (const char* resource : {"cpu", "memory"}) {
    std::vector<Amount> gaps;
    for (const InstanceType& type : types) {
      const auto seen = offered.find(type.name);
      if (seen == offered.end() || !seen->second.contains(resource)) continue;
      gaps.push_back(estimate_allocatable(type).at(resource) - seen->second.at(resource));
    }
    std::ranges::sort(gaps);
    if (!gaps.empty()) medians[resource] = std::max<Amount>(gaps[gaps.size() / 2], 0);
  }
  return medians;
}

}  // namespace

Resources estimate_allocatable(const InstanceType& type) {
  const TypeName name(type.name);
  const bool is_azure = name.cloud == Cloud::azure;
  const auto cpu = static_cast<double>(amount_of(type.capacity, "cpu"));
  const double memory = static_cast<double>(amount_of(type.capacity, "memory")) / catalog_mebibyte;
  double cpu_left = cpu - kept_back(cpu, is_azure ? azure_cpu_brackets : usual_cpu_brackets);
  // GCP's types with a shared core are sold as having two.
  if (name.cloud == Cloud::gcp && among(name.size, {"micro", "small", "medium"}))
    cpu_left = std::min(cpu_left, 940.0);
  const double memory_left =
      name.cloud == Cloud::aws
          ? aws_memory(type, name, cpu / 1000, memory)
          : memory * (is_azure ? 0.925 : 0.93) - kept_back(memory, memory_brackets) - (is_azure ? 750 : 100);
  const auto whole = [](double amount) { return static_cast<Amount>(std::max(amount + 1e-6, 0.0)); };
  Resources estimate = {{"cpu", whole(cpu_left)}, {"memory", whole(memory_left) * catalog_mebibyte}};
  if (name.cloud == Cloud::aws) estimate["pods"] = Amount{1000} * cautious_pods(name, cpu / 1000);
  return estimate;
}

void complete_allocatable(std::vector<InstanceType>& types, const Snapshot& snapshot, const std::string& file,
                          std::vector<std::string>& warnings) {
  const bool has_kubelets = traits_of(snapshot).has_namespaces;
  const auto offered = offered_by_nodes(snapshot);
  const Resources short_by = has_kubelets ? shortfalls(types, offered) : Resources{};
  Tally estimated;
  for (InstanceType& type : types) {
    const auto is_given = [&](const char* resource) { return type.allocatable.contains(resource); };
    if (is_given("cpu") && is_given("memory") && is_given("pods")) continue;
    const auto seen = offered.find(type.name);
    for (const auto& [resource, guess] : has_kubelets ? estimate_allocatable(type) : type.capacity) {
      if (type.allocatable.contains(resource)) continue;
      const Amount real = seen == offered.end() ? 0 : amount_of(seen->second, resource);
      type.allocatable[resource] =
          real > 0 ? real : std::max<Amount>(guess - amount_of(short_by, resource), 0);
      type.estimated |= real == 0 && has_kubelets;
    }
    if (type.estimated) estimated.add(type.name);
  }
  estimated.warn(warnings, fmt::format("{} does not say what pods may use of {} of {} types, and no node has "
                                       "those, so their allocatable is estimated",
                                       file, estimated.count(), types.size()));
}

}  // namespace stowage
