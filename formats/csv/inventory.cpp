#include "formats/csv/inventory.hpp"

#include <algorithm>
#include <limits>
#include <unordered_set>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "formats/csv/boundaries.hpp"
#include "formats/csv/inventory_columns.hpp"
#include "formats/csv/kubectl_syntax.hpp"
#include "formats/csv/statistics_columns.hpp"
#include "formats/csv/tally.hpp"

namespace stowage {
namespace {

constexpr Amount one_pod = 1000;

const KnownColumn cluster_column = {"cluster",
                                    {"cluster_name", "vsphere_cluster", "compute_cluster", "cluster_id"}};
const KnownColumn datacenter_column = {"datacenter", {"datacentre", "datacenter_name"}};
const KnownColumn vcenter_column = {"vcenter", {"vcenter_server", "vi_sdk_server"}};

const std::vector<KnownColumn> node_columns = {
    {"node", {"node_name", "name", "nodes", "host", "hostname", "vm_host"}},
    cluster_column,
    datacenter_column,
    vcenter_column,
    {"zone", {"availability_zone"}},
    {"pool", {"node_pool"}},
    {"instance_type", {}},
    {"price", {"price_per_hour", "hourly_price", "price_usd", "price_eur", "cost"}},
    {"labels", {"label"}},
    {"taints", {"taint"}}};

const std::vector<KnownColumn> pod_columns = {{"pod", {"pod_name", "name", "vm"}},
                                              {"workload", {}},
                                              {"node", {"node_name", "host", "vm_host"}},
                                              cluster_column,
                                              datacenter_column,
                                              vcenter_column,
                                              {"selector", {"node_selector"}},
                                              {"tolerations", {"toleration"}},
                                              {"movable", {"moveable"}},
                                              {"priority", {}},
                                              {"queue", {}},
                                              {"partition", {"label", "node_label"}}};

/// A node or a pod keeps the form that its own row has, by which its own system knows it.
std::string new_name(const CsvTable& table, int column, auto& places) {
  std::string name(table.name(column));
  const auto [place, fresh] = places.try_emplace(composed(name), &table, table.line());
  if (!fresh) {
    const auto& [first_table, line] = place->second;
    table.fail(column, fmt::format("is already on line {} of {}", line, first_table->file()));
  }
  return name;
}

/// A column and the label of the same name stand for each other.
void mirror_as_label(const CsvTable& table, const InventoryColumns& columns, const char* key,
                     std::string& value, Labels& labels) {
  value = columns.text(key);
  if (!value.empty()) labels.try_emplace(key, value);
  const auto label = labels.find(key);
  if (label == labels.end()) return;
  if (!value.empty() && value != label->second) {
    table.fail(*columns.filled("labels"), fmt::format("disagrees with the row's {}, \"{}\"", key, value));
  }
  value = label->second;
}

/// "WEB" beside "web" is more likely a slip than a second name, but to merge them would be a guess.
template <typename Item>
void warn_of_near_twins(const std::vector<Item>& items, std::string Item::* member, std::string_view what,
                        std::vector<std::string>& warnings) {
  std::unordered_set<std::string_view> spellings;
  std::unordered_set<std::string> names;
  Tally twins;
  for (const Item& item : items) {
    const std::string_view spelling = item.*member;
    if (!spellings.insert(spelling).second) continue;
    if (!names.insert(caseless(spelling.substr(0, spelling.find_last_not_of('.') + 1))).second)
      twins.add(spelling);
  }
  twins.warn(
      warnings,
      fmt::format("{} kept apart from others that differ only in letter case or a final period", what));
}

bool is_essential(std::string_view resource) { return resource == "cpu" || resource == "memory"; }

}  // namespace

void CsvInventory::add_nodes(CsvTable& table) {
  InventoryColumns columns(table, node_columns, warnings_);
  if (columns.resources().empty()) {
    throw InputError({table.file()}, "has no column for a resource, such as cpu or memory_gib");
  }
  for (const auto& [column, resource] : columns.resources()) supplied_.insert(resource.resource);
  while (columns.next(warnings_)) snapshot_.nodes.push_back(read_node(table, columns));
}

Node CsvInventory::read_node(const CsvTable& table, InventoryColumns& columns) {
  Node node{.name = new_name(table, columns.key(), node_places_)};
  nodes_by_caseless_name_.emplace(caseless(node.name), node.name);
  node.allocatable = columns.amounts(Round::up);
  for (const auto& [column, resource] : columns.resources()) {
    if (is_essential(resource.resource) && table.blank(column)) {
      throw InputError(table.where(column),
                       fmt::format("\"{:.80}\" has no {}", node.name, resource.resource));
    }
  }
  if (const auto at = columns.filled("price")) node.price = table.money(*at);
  if (const auto at = columns.filled("taints")) node.taints = parse_taints(table.text(*at), table.where(*at));
  if (const auto at = columns.filled("labels")) node.labels = parse_labels(table.text(*at), table.where(*at));
  for (const char* key : boundary_columns) {
    std::string value;
    mirror_as_label(table, columns, key, value, node.labels);
  }
  if (node.labels.contains("cluster")) node.cluster = node.labels.at("cluster");
  mirror_as_label(table, columns, "zone", node.zone, node.labels);
  mirror_as_label(table, columns, "pool", node.pool, node.labels);
  mirror_as_label(table, columns, "instance_type", node.instance_type, node.labels);
  return node;
}

void CsvInventory::add_pods(CsvTable& table) {
  InventoryColumns columns(table, pod_columns, warnings_);
  const std::set<std::string> ignored = unsupplied(table, columns);
  for (const auto& [column, resource] : columns.resources()) requested_.insert(resource.resource);
  Tally unsized;
  while (columns.next(warnings_)) {
    Pod& pod = snapshot_.pods.emplace_back(read_pod(table, columns));
    for (const char* key : boundary_columns) boundaries_[key].push_back(columns.text(key));
    const auto lacks = [&](const auto& each) {
      return is_essential(each.second.resource) && table.blank(each.first);
    };
    // A note under the table has no amount of any resource.
    if (std::ranges::any_of(columns.resources(), lacks) ||
        (pod.requests.empty() && pod.workload.empty() && pod.node.empty())) {
      unsized.add(pod.name);
    }
    std::erase_if(pod.requests,
                  [&](const auto& each) { return each.second == 0 || ignored.contains(each.first); });
    if (supplied_.contains("pods")) pod.requests.try_emplace("pods", one_pod);
  }
  unsized.warn(warnings_,
               table.file() + ": pods with an empty cpu or memory cell or only a name, which request none");
}

/// The columns of numbers that no node has. Those that are evidently resources are errors.
std::set<std::string> CsvInventory::unsupplied(const CsvTable& table, const InventoryColumns& columns) {
  const std::vector<std::string_view> names(supplied_.begin(), supplied_.end());
  std::set<std::string> ignored;
  for (const auto& [column, resource] : columns.resources()) {
    if (supplied_.contains(resource.resource)) continue;
    const std::string problem =
        fmt::format("is no resource of the nodes; {}", suggest(resource.resource, names));
    const std::string& title = table.header()[column];
    if (resource.evident() && (is_essential(resource.resource) || !maximum_column(title)))
      throw InputError(table.where_named(column), title, problem);
    warnings_.push_back(
        printable(fmt::format("{}: ignored the column \"{}\", which {}", table.file(), title, problem)));
    ignored.insert(resource.resource);
  }
  return ignored;
}

Pod CsvInventory::read_pod(const CsvTable& table, InventoryColumns& columns) {
  Pod pod{.name = new_name(table, columns.key(), pod_places_), .controller = Controller::other};
  pod.workload = columns.text("workload");
  pod.requests = columns.amounts(Round::down);
  if (const auto at = columns.filled("node")) {
    pod.node = listed_node(table, *at);
  } else if (node_places_.contains(columns.written("node"))) {
    pod.node = columns.written("node");
  }
  if (const auto at = columns.filled("selector")) {
    pod.constraints.node_selector = parse_selector(table.text(*at), table.where(*at));
  }
  if (const auto at = columns.filled("tolerations")) {
    pod.constraints.tolerations = parse_tolerations(table.text(*at), table.where(*at));
  }
  for (const auto& [column, label] :
       {std::pair("queue", queue_label), std::pair("partition", partition_label)}) {
    if (std::string value = columns.text(column); !value.empty()) pod.labels.emplace(label, std::move(value));
  }
  const auto movable = columns.filled("movable");
  pod.opted_out = movable ? !table.boolean(*movable) : folded(columns.written("movable")) == "unknown";
  if (const auto at = columns.filled("priority")) {
    using Range = std::numeric_limits<std::int32_t>;
    pod.priority = static_cast<std::int32_t>(table.integer(*at, Range::min(), Range::max()));
  }
  return pod;
}

std::string CsvInventory::listed_node(const CsvTable& table, int column) const {
  const std::string name = composed(table.text(column));
  const auto [first, last] = nodes_by_caseless_name_.equal_range(caseless(name));
  for (auto each = first; each != last; ++each) {
    if (std::next(first) == last || composed(each->second) == name) return each->second;
  }
  table.fail(column, "is not among the nodes; add it there, or leave the cell empty for a pending pod");
}

void CsvInventory::give_each_pod_a_workload() {
  std::unordered_set<std::string> shared;
  for (const Pod& pod : snapshot_.pods) shared.insert(pod.workload);
  for (Pod& pod : snapshot_.pods) {
    if (!pod.workload.empty()) continue;
    pod.workload = composed(pod.name);
    if (shared.contains(pod.workload)) {
      const auto& [table, line] = pod_places_.at(pod.workload);
      throw InputError({table->file(), fmt::format("line {}", line), "workload"}, pod.name,
                       "has no workload, but is the name of other pods' workload; fill the cell in");
    }
  }
}

void CsvInventory::check_selectors() {
  std::set<Labels> kinds;
  for (const Node& node : snapshot_.nodes) kinds.insert(node.labels);
  std::map<Selector, bool> matched;
  Tally homeless;
  for (const Pod& pod : snapshot_.pods) {
    const Selector& selector = pod.constraints.node_selector;
    if (selector == Selector{}) continue;
    const auto [known, fresh] = matched.try_emplace(selector);
    if (fresh)
      known->second = std::ranges::any_of(kinds, [&](const Labels& each) { return selector.matches(each); });
    if (!known->second) homeless.add(pod.name);
  }
  homeless.warn(warnings_, "pods whose selector matches no node, so that they cannot move");
}

std::set<std::string> CsvInventory::unrequested() const {
  std::set<std::string> result;
  std::ranges::set_difference(supplied_, requested_, std::inserter(result, result.end()));
  return result;
}

Snapshot CsvInventory::finish() && {
  for (const auto& [column, named] : boundaries_) confine_pods(snapshot_, column, named, warnings_);
  std::ranges::sort(snapshot_.nodes, {}, &Node::name);
  std::ranges::sort(snapshot_.pods, {}, &Pod::name);
  warn_of_near_twins(snapshot_.nodes, &Node::zone, "zones", warnings_);
  warn_of_near_twins(snapshot_.nodes, &Node::cluster, "clusters", warnings_);
  warn_of_near_twins(snapshot_.pods, &Pod::workload, "workloads", warnings_);
  give_each_pod_a_workload();
  check_selectors();
  Tally unpriced;
  for (const Node& node : snapshot_.nodes) {
    if (!node.price) unpriced.add(node.name);
  }
  if (unpriced.count() < std::ssize(snapshot_.nodes))
    unpriced.warn(warnings_, "nodes with no price, where others have one");
  return std::move(snapshot_);
}

}  // namespace stowage
