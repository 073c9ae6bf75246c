#include "cluster/snapshot.hpp"

#include <algorithm>
#include <span>

#include "cluster/new_nodes.hpp"

namespace stowage {
namespace {

template <typename Item>
std::optional<int> find_named(std::span<const Item> items, std::string_view name) {
  const auto found = std::ranges::lower_bound(items, name, {},
                                              [](const Item& item) -> std::string_view { return item.name; });
  if (found == items.end() || found->name != name) return std::nullopt;
  return static_cast<int>(found - items.begin());
}

const std::vector<Amount>* find_curve(const std::map<std::string, Forecast::Curves, std::less<>>& all,
                                      std::string_view owner, std::string_view resource) {
  const auto curves = all.find(owner);
  if (curves == all.end()) return nullptr;
  const auto curve = curves->second.find(resource);
  return curve == curves->second.end() ? nullptr : &curve->second;
}

}  // namespace

const std::vector<Amount>* Forecast::curve(const Pod& pod, std::string_view resource) const {
  const auto* own = find_curve(pods, pod.name, resource);
  return own != nullptr ? own : find_curve(workloads, pod.workload, resource);
}

std::optional<int> Snapshot::find_node(std::string_view name) const {
  const int existing = existing_count(*this);
  if (const auto found = find_named(std::span(nodes).first(existing), name)) return found;
  const auto found = find_named(std::span(nodes).subspan(existing), name);
  return found ? std::optional(existing + *found) : std::nullopt;
}

std::optional<int> Snapshot::find_pod(std::string_view name) const {
  return find_named(std::span(pods), name);
}

}  // namespace stowage
