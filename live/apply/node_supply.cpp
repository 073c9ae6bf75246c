// The orders on the lease, and what is reported of them.

#include "live/apply/node_supply.hpp"

#include <algorithm>
#include <utility>

#include "live/apply/cordons.hpp"
#include "live/apply/node_changes.hpp"
#include "live/apply/node_orders.hpp"
#include "live/client/members.hpp"
#include "live/providers/objects.hpp"

namespace stowage {

using nlohmann::json;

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
       AddedNode::State::unavailable, why);
}

std::vector<AddedNode> NodeSupply::report() const {
  std::vector<AddedNode> nodes = report_;
  for (const NodeOrder& order : orders_) {
    if (std::ranges::count(nodes, order.key, &AddedNode::key) == 0)
      nodes.push_back(added_node(order, AddedNode::State::unsettled,
                                 "it was asked for with --provider " + order.provider));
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

}  // namespace stowage
