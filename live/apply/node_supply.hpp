#pragma once

#include <functional>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "live/apply/node_readiness.hpp"
#include "live/lease.hpp"
#include "live/providers/provider.hpp"

namespace stowage {

using NodeNames = std::map<std::string, std::string>;  ///< Real names, by those of the plan.

/// Buys a plan's nodes, and sees to it that each is either kept or given back. An order is on the lease from
/// before the provider hears of it until then, so whichever process holds the lease next takes it over. It
/// throws ApiError.
class NodeSupply {
 public:
  /// What has come of the awaited nodes since the last look.
  struct News {
    NodeNames ready;
    std::map<std::string, std::string> failures;  ///< By the plan's name.
    std::string awaited;                          ///< One of the others, and why. Empty when there is none.
  };

  /// Why a node is to stay though it is empty. Empty when it need not.
  using Claim = std::function<std::string(const NodeOrder&)>;

  /// All must outlive it. `lease` is null in a dry run, and `plan_id` is empty for an abort.
  NodeSupply(const PatientApi& api, const ApplyOptions& options, Provider& provider, Lease* lease,
             std::string plan_id);

  Provider& provider() const { return provider_; }
  const std::vector<NodeOrder>& orders() const { return orders_; }

  /// The nodes that an earlier apply of this plan got, and that can still be used. It changes nothing.
  NodeNames delivered() const;

  /// Whether the provider may be at work on a node of this plan.
  bool has_asked_for(const std::string& planned) const;

  /// Why some of these nodes cannot be had, by the plan's name. It changes nothing.
  std::map<std::string, std::string> obstacles(const std::vector<Provision>& provisions,
                                               const Snapshot& snapshot);

  /// Asks for them all, but not again for one that is on order. They are then awaited. With `all_or_none`, an
  /// obstacle to one keeps it from asking for any.
  void order(const std::vector<Provision>& provisions, const Snapshot& snapshot, bool all_or_none);

  /// With `reserve`, other pods are kept off each node that has registered, as far as they have another
  /// place.
  News follow(bool reserve);

  /// Gives back the nodes that did not come.
  void withdraw_failed(const Snapshot& snapshot);

  /// Gives back each node that is empty and that nothing claims. With `for_good`, it forgets those that stay.
  void settle(const Snapshot& snapshot, const Claim& claim, bool for_good);

  /// Notes a node that is not even asked for.
  void forgo(const Provision& provision, const std::string& why);

  std::vector<AddedNode> report() const;

 private:
  struct Awaited {
    NodeRequest request;
    ExpectedDaemons daemons;
    std::optional<Moment> since;  ///< Empty until it has been asked for.
    std::optional<Moment> ready_since;
    std::optional<Moment> crowded_since;
    std::future<std::string> answer;  ///< Of `Provider::add`.
  };

  /// "PLAN-ID/NAME" on a node that has come, so that the plan never buys it again.
  static constexpr const char* added_mark = "stowage/added-for";

  const NodeOrder* order_for(const std::string& planned) const;
  void save();
  void note(const NodeOrder& order, AddedNode::State state, const std::string& detail);

  // In node_supply_arrival.cpp.
  std::vector<NodeRequest> requests_for(const std::vector<Provision>& provisions, const Snapshot& snapshot);
  void ask_for_the_next();
  void take_answer(Awaited& awaited, NodeOrder& order);
  nlohmann::json node_of(NodeOrder& order, const std::string& name) const;
  std::string progress_of(Awaited& awaited, NodeOrder& order, bool reserve);

  // In node_supply_settling.cpp.
  void stop_awaiting(NodeOrder& order);
  nlohmann::json last_look_at(NodeOrder& order);
  bool keep(NodeOrder& order, const std::string& why, bool for_good);
  void give_back(const NodeOrder& order, bool has_node, const Snapshot& snapshot) const;
  void refuse_if_in_use_unnamed(const NodeOrder& order, const Snapshot& snapshot) const;
  std::string use_of(const NodeOrder& order, const Snapshot& snapshot) const;
  void settle(const std::vector<NodeOrder*>& orders, const Snapshot& snapshot, const Claim& claim,
              bool for_good);

  const PatientApi& api_;
  const ApplyOptions& options_;
  Provider& provider_;
  Lease* lease_;
  std::string plan_id_;
  std::vector<NodeOrder> orders_;
  std::string saved_;
  std::map<std::string, Awaited> awaited_;      ///< By key.
  std::map<std::string, std::string> failed_;   ///< Why, by key.
  std::map<std::string, std::string> refused_;  ///< Why, by the plan's name, until `follow` has told.
  std::vector<AddedNode> report_;
};

/// The order as a line of a report.
AddedNode added_node(const NodeOrder& order, AddedNode::State state, std::string detail);

}  // namespace stowage
