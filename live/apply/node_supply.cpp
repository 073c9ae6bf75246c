#include "live/apply/node_supply.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "cluster/new_nodes.hpp"
#include "live/apply/autoscaler_marks.hpp"
#include "live/apply/cordons.hpp"
#include "live/apply/node_changes.hpp"
#include "live/apply/node_orders.hpp"
#include "live/apply/node_removal.hpp"
#include "live/client/members.hpp"
#include "live/providers/newcomers.hpp"
#include "live/random_token.hpp"
#include "cluster/node_labels.hpp"

namespace stowage {
namespace {

using nlohmann::json;
using Fate = AddedNode::State;

/// "PLAN-ID/NAME" on a node that has come, so that the plan never buys it again.
constexpr const char* added_mark = "stowage/added-for";

/// For a DaemonSet's controller to see a node that is Ready.
constexpr Seconds daemon_grace{30};

/// For the scheduler to see a cordon, and to finish a binding that it had begun.
constexpr auto cordon_grace = std::chrono::seconds(1);

}  // namespace

AddedNode added_node(const NodeOrder& order, AddedNode::State state, std::string detail) {
  return {order.planned,       order.uid.empty() ? "" : order.node,
          order.instance_type, order.zone,
          order.key,           state,
          std::move(detail)};
}

NodeSupply::NodeSupply(const PatientApi& api, const ApplyOptions& options, Provider& provider, Lease* lease,
                       std::string plan_id)
    : api_(api),
      options_(options),
      provider_(provider),
      lease_(lease),
      plan_id_(std::move(plan_id)),
      saved_(lease == nullptr ? "" : lease->legacy().orders) {
  orders_ = parse_orders(saved_);
}

void NodeSupply::save() {
  const std::string text = orders_text(orders_);
  if (text == saved_) return;
  api_.persist([&] { lease_->record_orders(text); });
  saved_ = text;
}

void NodeSupply::note(const NodeOrder& order, AddedNode::State state, const std::string& detail) {
  std::erase_if(report_, [&](const AddedNode& each) { return !order.key.empty() && each.key == order.key; });
  report_.push_back(added_node(order, state, detail));
}

void NodeSupply::forgo(const Provision& provision, const std::string& why) {
  note({.planned = provision.node, .instance_type = provision.instance_type, .zone = provision.zone},
       Fate::unavailable, why);
}

std::vector<AddedNode> NodeSupply::report() const {
  std::vector<AddedNode> nodes = report_;
  for (const NodeOrder& order : orders_) {
    if (std::ranges::count(nodes, order.key, &AddedNode::key) == 0)
      nodes.push_back(
          added_node(order, Fate::unsettled, "it was asked for with --provider " + order.provider));
  }
  std::ranges::stable_sort(
      nodes, {}, [](const AddedNode& each) { return std::pair(each.planned.size(), each.planned); });
  return nodes;
}

const NodeOrder* NodeSupply::order_for(const std::string& planned) const {
  const auto found = std::ranges::find_if(orders_, [&](const NodeOrder& order) {
    return order.plan == plan_id_ && order.planned == planned && !order.returning;
  });
  return found == orders_.end() ? nullptr : &*found;
}

bool NodeSupply::has_asked_for(const std::string& planned) const { return order_for(planned) != nullptr; }

NodeNames NodeSupply::delivered() const {
  NodeNames names;
  nodes_where(api_, "/api/v1/nodes", [&](const json& node) {
    const std::string mark = annotation_of(node, added_mark);
    const std::string uid = metadata_text(node, "uid");
    const auto is_returning = [&](const NodeOrder& order) { return order.returning && order.uid == uid; };
    const bool is_open =
        member(member(node, "spec"), "unschedulable") != true || annotation_of(node, cordon_mark) == plan_id_;
    if (mark.starts_with(plan_id_ + "/") && is_open && !is_being_deleted(node) &&
        std::ranges::none_of(orders_, is_returning))
      names[mark.substr(plan_id_.size() + 1)] = metadata_text(node, "name");
    return false;
  });
  return names;
}

std::vector<NodeRequest> NodeSupply::requests_for(const std::vector<Provision>& provisions,
                                                  const Snapshot& snapshot) {
  const NewNodes maker(snapshot);
  std::vector<NodeRequest> requests;
  std::vector<NodeRequest> unknown;
  for (const Provision& provision : provisions) {
    const NodeOrder* earlier = order_for(provision.node);
    if (earlier != nullptr && earlier->provider != provider_.name()) {
      throw InputError(fmt::format("{} has been asked for with --provider {}, and would be bought twice",
                                   provision.node, earlier->provider));
    }
    NodeRequest request{{.key = fmt::format("stowage-{}-{}", plan_id_.substr(0, 8), random_token(10)),
                         .provider = provider_.name(),
                         .plan = plan_id_,
                         .planned = provision.node,
                         .instance_type = provision.instance_type,
                         .spot = provision.spot}};
    try {
      request.promised = maker.node_for(provision);
      std::erase_if(request.promised.labels, [](const auto& label) { return label.second == unknown_value; });
      request.capacity = maker.type_of(provision).capacity;
    } catch (const InputError& error) {
      request.obstacle = error.what();
    }
    request.order.zone = request.promised.zone;
    if (earlier != nullptr) request.order = *earlier;
    (request.obstacle.empty() ? requests : unknown).push_back(std::move(request));
  }
  if (!requests.empty()) provider_.assign(requests, snapshot);
  for (NodeRequest& request : requests) {
    if (request.order.accepted) request.obstacle.clear();
  }
  requests.insert(requests.end(), unknown.begin(), unknown.end());
  return requests;
}

std::map<std::string, std::string> NodeSupply::obstacles(const std::vector<Provision>& provisions,
                                                         const Snapshot& snapshot) {
  std::map<std::string, std::string> found;
  for (const NodeRequest& request : requests_for(provisions, snapshot)) {
    if (!request.obstacle.empty()) found[request.order.planned] = request.obstacle;
  }
  return found;
}

void NodeSupply::order(const std::vector<Provision>& provisions, const Snapshot& snapshot, bool all_or_none) {
  std::vector<NodeRequest> requests = requests_for(provisions, snapshot);
  for (const NodeRequest& request : requests) {
    if (request.obstacle.empty()) continue;
    refused_[request.order.planned] = request.obstacle;
    if (has_asked_for(request.order.planned)) {
      failed_[request.order.key] = request.obstacle;
    } else {
      forgo(*std::ranges::find(provisions, request.order.planned, &Provision::node), request.obstacle);
    }
  }
  std::erase_if(requests, [&](const NodeRequest& request) {
    return !request.obstacle.empty() || (all_or_none && !refused_.empty());
  });
  const std::string horizon = horizon_of(fetch_objects(api_, "/api/v1/nodes")).dump();
  for (NodeRequest& request : requests) {
    if (has_asked_for(request.order.planned)) continue;
    request.order.horizon = horizon;
    orders_.push_back(request.order);
  }
  save();
  for (const NodeRequest& request : requests) {
    Awaited awaited{request, ExpectedDaemons(snapshot, request.promised), now()};
    if (!request.order.accepted) {
      awaited.answer = std::async(provider_.is_slow() ? std::launch::async : std::launch::deferred,
                                  [&provider = provider_, request] { return provider.add(request); });
      if (!provider_.is_slow()) awaited.answer.wait();
    }
    awaited_.emplace(request.order.key, std::move(awaited));
  }
}

void NodeSupply::take_answer(Awaited& awaited, NodeOrder& order) {
  if (!awaited.answer.valid()) return;
  const std::string name = awaited.answer.get();
  order.accepted = true;
  if (order.node.empty()) order.node = name;
}

/// The node of that name, if it is the order's. Null until it has registered, and once it has gone.
json NodeSupply::node_of(NodeOrder& order, const std::string& name) const {
  if (name.empty()) return nullptr;
  json node = fetch_object(api_, object_path("/api/v1", "nodes", name));
  const std::string uid = metadata_text(node, "uid");
  if (node.is_null() || (name == order.node && !order.uid.empty() && uid != order.uid &&
                         label_text(node, order_mark) != order.key))
    return nullptr;
  const bool is_anothers = std::ranges::any_of(
      orders_, [&](const NodeOrder& other) { return other.key != order.key && other.uid == uid; });
  if (is_anothers || (label_text(node, order_mark) != order.key &&
                      !is_newcomer(node, json::parse(order.horizon, nullptr, false)))) {
    order.node.clear();
    throw ProviderRefusal(fmt::format("the provider named {}, which is not a new node", name));
  }
  order.node = name;
  order.uid = uid;
  return node;
}

/// What is still awaited, or nothing. Throws ProviderRefusal when the node cannot be had.
std::string NodeSupply::progress_of(Awaited& awaited, NodeOrder& order, bool reserve) {
  const bool is_late = now() - awaited.since > options_.provider.node_timeout;
  const bool is_asking =
      awaited.answer.valid() && awaited.answer.wait_for(Seconds(0)) != std::future_status::ready;
  if (!is_asking) take_answer(awaited, order);
  const Delivery delivery = provider_.follow(order);
  const json node = node_of(order, delivery.node);
  if (!delivery.failure.empty()) throw ProviderRefusal(delivery.failure);
  if (!node.is_null()) reserve ? mark_as_reserved(api_, order.node) : mark_as_needed(api_, order.node);
  // The command has a time limit of its own.
  if (is_asking) return "its command has not ended";
  NodeLack lack{delivery.awaited};
  if (lack.needed.empty() && node.is_null()) lack.needed = delivery.node + " has not registered";
  if (lack.needed.empty()) lack = lack_of(api_, node, awaited.request.promised, awaited.daemons);
  if (!lack.needed.empty() && is_late)
    throw ProviderRefusal(
        fmt::format("after {:g} s, {}", options_.provider.node_timeout.count(), lack.needed));
  // The verification tells whether the plan can do with a node that stays otherwise than promised.
  if (is_late) return "";
  if (!lack.needed.empty()) return lack.needed;
  if (!lack.promised.empty()) return lack.promised;
  if (!awaited.ready_since) awaited.ready_since = now();
  return now() - *awaited.ready_since < daemon_grace ? lack.daemon : "";
}

NodeSupply::News NodeSupply::follow(bool reserve) {
  News news{.failures = std::exchange(refused_, {})};
  for (NodeOrder& order : orders_) {
    const auto awaited = awaited_.find(order.key);
    if (awaited == awaited_.end()) continue;
    try {
      if (const std::string what = progress_of(awaited->second, order, reserve); !what.empty()) {
        if (news.awaited.empty()) news.awaited = fmt::format("{}: {}", order.planned, what);
        continue;
      }
      change_node(api_, order.node, [&](const json&) {
        return json{{"metadata", {{"annotations", {{added_mark, order.plan + "/" + order.planned}}}}}};
      });
      news.ready[order.planned] = order.node;
    } catch (const ProviderRefusal& refusal) {
      news.failures[order.planned] = failed_[order.key] = refusal.what();
    }
    awaited_.erase(awaited);
  }
  save();
  return news;
}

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

std::string NodeSupply::reason_to_keep(const NodeOrder& order, const Snapshot& snapshot,
                                       const Claim& claim) const {
  if (const std::string pod = occupant_of(api_, order.node, snapshot); !pod.empty()) return "it holds " + pod;
  if (const auto at = snapshot.find_node(order.node)) {
    const Node& node = snapshot.nodes[*at];
    if (!node.local_volumes.empty()) return "it holds the data of " + node.local_volumes.front();
  }
  return order.returning || failed_.contains(order.key) ? "" : claim(order);
}

/// Says whether the order can be forgotten.
bool NodeSupply::keep(NodeOrder& order, const std::string& why, bool for_good) {
  if (std::exchange(order.returning, false)) uncordon(api_, order.node, order.key);
  note(order, Fate::kept, for_good && why.starts_with("it holds") ? "" : why);
  try {
    if (for_good) provider_.keep(order);
    return for_good;
  } catch (const ProviderRefusal& refusal) {
    note(order, Fate::kept, refusal.what());
    return false;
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
  }
  provider_.give_back(order, node);
}

void NodeSupply::settle(const std::vector<NodeOrder*>& orders, const Snapshot& snapshot, const Claim& claim,
                        bool for_good) {
  std::set<std::string> settled;
  std::vector<std::pair<NodeOrder*, bool>> unused;  // And whether it has a node.
  const auto stays = [&](NodeOrder& order) {
    const std::string why = reason_to_keep(order, snapshot, claim);
    if (!why.empty() && keep(order, why, for_good)) settled.insert(order.key);
    return !why.empty();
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
