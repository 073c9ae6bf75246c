// How each order ends: its node is kept, or given back.

#include <algorithm>
#include <ctime>
#include <ranges>
#include <set>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "live/apply/cordons.hpp"
#include "live/apply/node_changes.hpp"
#include "live/apply/node_removal.hpp"
#include "live/apply/node_supply.hpp"
#include "live/client/members.hpp"
#include "live/providers/newcomers.hpp"
#include "live/providers/objects.hpp"

namespace stowage {
namespace {

using nlohmann::json;
using Fate = AddedNode::State;

/// For the scheduler to see a cordon, and to finish a binding that it had begun.
constexpr auto cordon_grace = std::chrono::seconds(1);

}  // namespace

/// Waits for its command to end, so that nothing is bought after it has been given back.
void NodeSupply::stop_awaiting(NodeOrder& order) {
  try {
    if (auto awaited = awaited_.extract(order.key)) take_answer(awaited.mapped(), order);
  } catch (const ProviderRefusal& refusal) {
    failed_[order.key] = refusal.what();
  }
}

json NodeSupply::last_look_at(NodeOrder& order) {
  try {
    const std::string name = provider_.follow(order).node;
    return node_of(order, name.empty() ? order.node : name);
  } catch (const ProviderRefusal& refusal) {
    failed_.try_emplace(order.key, refusal.what());
    return nullptr;
  }
}

/// Empty when its node holds nothing.
std::string NodeSupply::use_of(const NodeOrder& order, const Snapshot& snapshot) const {
  if (const std::string pod = occupant_of(api_, order.node, snapshot); !pod.empty()) return "it holds " + pod;
  if (const auto at = snapshot.find_node(order.node)) {
    const Node& node = snapshot.nodes[*at];
    if (!node.local_volumes.empty()) return "it holds the data of " + node.local_volumes.front();
  }
  return "";
}

/// Says whether the order can be forgotten.
bool NodeSupply::keep(NodeOrder& order, const std::string& why, bool for_good) {
  if (std::exchange(order.returning, false)) uncordon(api_, order.node, order.key);
  note(order, Fate::kept, why);
  try {
    if (for_good) provider_.keep(order);
    return for_good;
  } catch (const ProviderRefusal& refusal) {
    note(order, Fate::kept, refusal.what());
    return false;
  }
}

/// A command that names its node only as it ends may have been cut off. The node is then known to nobody but
/// the cloud, where a removal by key would find it.
void NodeSupply::refuse_if_in_use_unnamed(const NodeOrder& order, const Snapshot& snapshot) const {
  const json horizon = json::parse(order.horizon, nullptr, false);
  const auto may_be_its_node = [&](const json& node) {
    const std::string type = label_text(node, "node.kubernetes.io/instance-type");
    return is_newcomer(node, horizon) && (type.empty() || type == order.instance_type) &&
           label_text(node, order_mark).empty() && annotation_of(node, added_mark).empty() &&
           std::ranges::count(orders_, metadata_text(node, "uid"), &NodeOrder::uid) == 0;
  };
  for (const std::string& node : nodes_where(api_, "/api/v1/nodes", may_be_its_node)) {
    if (const std::string pod = occupant_of(api_, node, snapshot); !pod.empty()) {
      throw ProviderRefusal(fmt::format(
          "its node may be {0}, which holds {1}; label that node {2}={3} if so, and {2}=none if not", node,
          pod, order_mark, order.key));
    }
  }
}

/// Its node may have changed, or registered, while it waited for its turn.
void NodeSupply::give_back(const NodeOrder& order, bool has_node, const Snapshot& snapshot) const {
  json node;
  if (has_node) {
    node = close_for_good(api_, order.node, machines_of(api_, {order.node}), snapshot);
    if (!node.is_null() && metadata_text(node, "uid") != order.uid)
      throw ProviderRefusal("a namesake has taken its place");
  } else if (const std::string late = provider_.follow(order).node; !late.empty() && order.uid.empty()) {
    if (const std::string pod = occupant_of(api_, late, snapshot); !pod.empty())
      throw ProviderRefusal(fmt::format("it has just registered as {}, and holds {}", late, pod));
  } else if (late.empty() && provider_.may_leave_unmarked()) {
    refuse_if_in_use_unnamed(order, snapshot);
  }
  provider_.give_back(order, node);
  const Seconds left = options_.provider.node_timeout - Seconds(std::time(nullptr) - order.running_since);
  if (order.running_since != 0 && !has_node && left > Seconds(0)) {
    throw ProviderRefusal(
        fmt::format("the command that a killed apply began may yet make it; abort again in {:.0f} s, or with "
                    "--node-timeout 1s once that command has ended",
                    left.count()));
  }
}

void NodeSupply::settle(const std::vector<NodeOrder*>& orders, const Snapshot& snapshot, const Claim& claim,
                        bool for_good) {
  std::set<std::string> settled;
  std::vector<std::pair<NodeOrder*, bool>> unused;  // And whether it has a node.
  const auto stays = [&](NodeOrder& order) {
    const std::string use = use_of(order, snapshot);
    const bool may_be_claimed = use.empty() && !order.returning && !failed_.contains(order.key);
    const std::string claimed = may_be_claimed ? claim(order) : "";
    if (use.empty() && claimed.empty()) return false;
    // In the end, to be in use is what a new node is for, and needs no remark.
    if (keep(order, use.empty() || for_good ? claimed : use, for_good)) settled.insert(order.key);
    return true;
  };
  for (NodeOrder* order : orders) stop_awaiting(*order);
  // The latest first, as a provider that counts replicas has made no machine for those yet.
  for (NodeOrder* order : std::views::reverse(orders)) {
    const bool has_node = !last_look_at(*order).is_null();
    if (has_node && stays(*order)) continue;
    order->returning = true;
    unused.emplace_back(order, has_node);
  }
  save();
  for (const auto& [order, has_node] : unused) {
    if (has_node) cordon(api_, order->node, order->key);
  }
  if (std::ranges::any_of(unused, [](const auto& each) { return each.second; }))
    std::this_thread::sleep_for(cordon_grace);
  std::erase_if(unused, [&](const auto& each) { return each.second && stays(*each.first); });
  const std::vector<std::string> refusals = refusals_of(provider_, unused.size(), [&](std::size_t each) {
    give_back(*unused[each].first, unused[each].second, snapshot);
  });
  for (std::size_t each = 0; each < unused.size(); ++each) {
    const auto& [order, has_node] = unused[each];
    const auto failure = failed_.find(order->key);
    if (!refusals[each].empty()) {
      note(*order, Fate::unsettled, refusals[each]);
      continue;
    }
    failure == failed_.end() ? note(*order, Fate::given_back, has_node ? "it was empty" : "it had no node")
                             : note(*order, Fate::unavailable, failure->second);
    settled.insert(order->key);
  }
  std::erase_if(orders_, [&](const NodeOrder& order) { return settled.contains(order.key); });
  save();
}

void NodeSupply::withdraw_failed(const Snapshot& snapshot) {
  std::vector<NodeOrder*> orders;
  for (NodeOrder& order : orders_) {
    if (failed_.contains(order.key)) orders.push_back(&order);
  }
  settle(orders, snapshot, {}, false);
}

void NodeSupply::settle(const Snapshot& snapshot, const Claim& claim, bool for_good) {
  std::vector<NodeOrder*> orders;
  for (NodeOrder& order : orders_) {
    if (order.provider == provider_.name()) orders.push_back(&order);
  }
  settle(orders, snapshot, claim, for_good);
}

}  // namespace stowage
