// How nodes are asked for, and followed until they can take pods.

#include <algorithm>
#include <ctime>
#include <utility>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "cluster/new_nodes.hpp"
#include "cluster/node_labels.hpp"
#include "live/apply/autoscaler_marks.hpp"
#include "live/apply/node_changes.hpp"
#include "live/apply/node_supply.hpp"
#include "live/client/members.hpp"
#include "live/providers/newcomers.hpp"
#include "live/providers/objects.hpp"
#include "live/random_token.hpp"

namespace stowage {
namespace {

using nlohmann::json;

/// For a DaemonSet's controller to see a node that is Ready, and for the scheduler to make room for its pod.
constexpr Seconds daemon_grace{30};

}  // namespace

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
  for (const NodeRequest& request : requests)
    awaited_.emplace(request.order.key, Awaited{request, ExpectedDaemons(snapshot, request.promised)});
  ask_for_the_next();
}

/// A slow provider gets only so many at once. The others wait their turn, and their time has not begun.
void NodeSupply::ask_for_the_next() {
  auto running = std::ranges::count_if(awaited_, [](const auto& each) { return each.second.answer.valid(); });
  std::vector<Awaited*> next;
  for (NodeOrder& order : orders_) {
    const auto awaited = awaited_.find(order.key);
    if (awaited == awaited_.end() || awaited->second.since) continue;
    if (!order.accepted) {
      if (provider_.is_slow() && running++ >= most_calls_at_once) continue;
      if (provider_.is_slow()) order.running_since = std::time(nullptr);
      next.push_back(&awaited->second);
    }
    awaited->second.since = now();
  }
  save();
  for (Awaited* awaited : next) {
    awaited->answer =
        std::async(provider_.is_slow() ? std::launch::async : std::launch::deferred,
                   [&provider = provider_, request = awaited->request] { return provider.add(request); });
    if (!provider_.is_slow()) awaited->answer.wait();
  }
}

void NodeSupply::take_answer(Awaited& awaited, NodeOrder& order) {
  if (!awaited.answer.valid()) return;
  order.running_since = 0;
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
  if (!awaited.since) return "it waits for its turn";
  const bool is_late = now() - *awaited.since > options_.provider.node_timeout;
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
  if (!lack.is_crowded) awaited.crowded_since.reset();
  if (lack.is_crowded && !awaited.crowded_since) awaited.crowded_since = now();
  if (lack.is_crowded && now() - *awaited.crowded_since > daemon_grace) throw ProviderRefusal(lack.needed);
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
  // After a failure the caller may want no more.
  news.failures.empty() ? ask_for_the_next() : save();
  return news;
}

}  // namespace stowage
