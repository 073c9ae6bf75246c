#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "cluster/snapshot.hpp"
#include "live/apply.hpp"
#include "live/apply/patient_api.hpp"

// What adds and removes real nodes. docs/providers.md describes each kind.

namespace stowage {

/// Holds an order's key on a NodeClaim, a Machine, or a node that a command has added.
inline constexpr const char* order_mark = "stowage/order";

/// Of a slow provider's `add`, and of its `remove`.
inline constexpr int most_calls_at_once = 16;

/// One node that we ask for. It is on the lease before anything is asked.
struct NodeOrder {
  std::string key;  ///< Names the purchase, so that asking again buys nothing more.
  std::string provider;
  std::string plan;     ///< The plan's id.
  std::string planned;  ///< The node's name in that plan.
  std::string instance_type;
  std::string zone;
  bool spot = false;
  std::string group;    ///< The NodePool, or the MachineDeployment as "namespace/name".
  std::string horizon;  ///< Of the nodes that were there before it, as JSON.

  bool accepted = false;           ///< Otherwise it is unknown whether the provider has heard of it.
  bool returning = false;          ///< It is being given back, so no plan may use it.
  std::string node;                ///< The real name, once that is known.
  std::string uid;                 ///< Of that node, once it has been seen.
  std::int64_t running_since = 0;  ///< Of a command that was not seen to end, in seconds since 1970.

  bool operator==(const NodeOrder&) const = default;
};

/// An order with all that the plan expects of it.
struct NodeRequest {
  NodeOrder order;
  Node promised;
  Resources capacity;    ///< As sold. It may be empty.
  std::string obstacle;  ///< Why it cannot be had.
};

/// How far an order has come.
struct Delivery {
  std::string node;     ///< Empty until it is known.
  std::string awaited;  ///< What the provider is still doing. Empty when nothing.
  std::string failure;  ///< Why it will never come.
};

/// The provider will not or cannot do that with this node. Others may fare better.
struct ProviderRefusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Each call may be repeated, by this process or a later one, wherever an earlier one was cut off. They throw
/// ProviderRefusal and ApiError. A `node` is the API server's object.
class Provider {
 public:
  virtual ~Provider() = default;

  virtual std::string name() const = 0;  ///< As `--provider` has it.

  /// Whether `add` and `remove` last as long as the cloud takes. They are then called from several threads.
  virtual bool is_slow() const { return false; }

  /// Whether a node may register with nothing by which `follow` could find it.
  virtual bool may_leave_unmarked() const { return false; }

  /// Gives each request its group or an obstacle, and changes nothing. Limits count them all together. Throws
  /// InputError when a right or an option is missing.
  virtual void assign(std::span<NodeRequest> requests, const Snapshot& snapshot) = 0;

  /// Asks for the node, and returns its name if that is known already.
  virtual std::string add(const NodeRequest& request) = 0;

  virtual Delivery follow(const NodeOrder& order) = 0;

  /// The node stays, so the provider may forget the order.
  virtual void keep(const NodeOrder& /*order*/) {}

  /// Undoes `add`, if that ever took effect. `node` is null unless it has registered.
  virtual void give_back(const NodeOrder& order, const nlohmann::json& node) = 0;

  /// Throws if `remove` would refuse, and changes nothing. Throws InputError when a right is missing.
  virtual void check_removal(const nlohmann::json& node) = 0;

  /// The node is cordoned and empty.
  virtual void remove(const nlohmann::json& node) = 0;
};

/// Null for `ProviderOptions::Kind::none`. Both must outlive it. Throws InputError for bad options.
std::unique_ptr<Provider> make_provider(const ApplyOptions& options, const PatientApi& api);

std::unique_ptr<Provider> make_karpenter(const PatientApi& api);
std::unique_ptr<Provider> make_cluster_api(const ApplyOptions& options, const PatientApi& api);
std::unique_ptr<Provider> make_node_commands(const ApplyOptions& options, const PatientApi& api);

}  // namespace stowage
