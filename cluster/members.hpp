#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

#include "cluster/snapshot.hpp"

namespace stowage {

/// Every data member of a type, for code that walks a whole snapshot: its fingerprint, and its copy in a run.
///
/// A member's position in its list identifies it in fingerprints and files. So list a new member last,
/// wherever it is declared, and earlier fingerprints and runs stay valid.
template <typename Type>
inline constexpr auto members_of = std::tuple();

template <typename Type>
inline constexpr std::size_t member_count = std::tuple_size_v<decltype(members_of<Type>)>;

template <typename Type>
concept HasMembers = (member_count<Type> > 0);

/// Converts to any type, in order to count the initializers that a struct takes.
struct AnyMember {
  template <typename Type>
  operator Type() const;
};

template <typename>
using AnyMemberFor = AnyMember;

template <typename Owner, typename... Member>
constexpr auto list_members(Member Owner::*... members) {
  static_assert(
      !requires { Owner{std::declval<AnyMemberFor<Member>>()..., AnyMember{}}; },
      "A member is missing from this list.");
  return std::tuple(members...);
}

/// Calls `visit(position, pointer to member)` for each member of `Type`, in order.
template <HasMembers Type, typename Visit>
void for_each_member(Visit visit) {
  unsigned position = 0;
  std::apply([&](auto... member) { (visit(position++, member), ...); }, members_of<Type>);
}

template <>
inline constexpr auto members_of<Requirement> =
    list_members(&Requirement::key, &Requirement::op, &Requirement::values);

template <>
inline constexpr auto members_of<Selector> = list_members(&Selector::requirements);

template <>
inline constexpr auto members_of<NodeTerm> = list_members(&NodeTerm::labels, &NodeTerm::fields);

template <>
inline constexpr auto members_of<NodeAffinity> = list_members(&NodeAffinity::terms);

template <>
inline constexpr auto members_of<Taint> = list_members(&Taint::key, &Taint::value, &Taint::effect);

template <>
inline constexpr auto members_of<Toleration> =
    list_members(&Toleration::key, &Toleration::value, &Toleration::effect);

template <>
inline constexpr auto members_of<PodTerm> = list_members(&PodTerm::selector, &PodTerm::topology_key,
                                                         &PodTerm::namespaces, &PodTerm::namespace_selector);

template <>
inline constexpr auto members_of<PreferredPodTerm> =
    list_members(&PreferredPodTerm::term, &PreferredPodTerm::weight);

template <>
inline constexpr auto members_of<PreferredNodeTerm> =
    list_members(&PreferredNodeTerm::term, &PreferredNodeTerm::weight);

template <>
inline constexpr auto members_of<SpreadConstraint> =
    list_members(&SpreadConstraint::selector, &SpreadConstraint::topology_key, &SpreadConstraint::max_skew,
                 &SpreadConstraint::min_domains, &SpreadConstraint::hard,
                 &SpreadConstraint::honor_node_affinity, &SpreadConstraint::honor_taints);

template <>
inline constexpr auto members_of<HostPort> =
    list_members(&HostPort::port, &HostPort::protocol, &HostPort::address);

template <>
inline constexpr auto members_of<Constraints> = list_members(
    &Constraints::node_selector, &Constraints::node_affinity, &Constraints::tolerations,
    &Constraints::affinity, &Constraints::anti_affinity, &Constraints::spread, &Constraints::host_ports,
    &Constraints::preferred_nodes, &Constraints::preferred_affinity, &Constraints::preferred_anti_affinity);

template <>
inline constexpr auto members_of<Alert> = list_members(&Alert::name, &Alert::severity);

template <>
inline constexpr auto members_of<Node> =
    list_members(&Node::name, &Node::cluster, &Node::zone, &Node::pool, &Node::instance_type, &Node::labels,
                 &Node::taints, &Node::allocatable, &Node::price, &Node::ready, &Node::cordoned,
                 &Node::control_plane, &Node::scale_down_disabled, &Node::do_not_disrupt,
                 &Node::being_removed, &Node::problems, &Node::volume_limits, &Node::signals, &Node::alerts,
                 &Node::addresses, &Node::is_virtual, &Node::local_volumes, &Node::missing_drivers,
                 &Node::missing_features, &Node::os, &Node::architecture, &Node::like);

template <>
inline constexpr auto members_of<PodVolume> = list_members(&PodVolume::name, &PodVolume::kind);

template <>
inline constexpr auto members_of<Pod> = list_members(
    &Pod::name, &Pod::space, &Pod::uid, &Pod::node, &Pod::workload, &Pod::controller, &Pod::labels,
    &Pod::requests, &Pod::constraints, &Pod::claims, &Pod::priority, &Pod::ready, &Pod::restarts,
    &Pod::start_up_seconds, &Pod::deleted, &Pod::grace_seconds, &Pod::finalizers, &Pod::node_bound,
    &Pod::opted_out, &Pod::opted_out_until, &Pod::safe_to_evict, &Pod::local_storage, &Pod::unsupported,
    &Pod::unknown_controller, &Pod::runs_once, &Pod::short_of_members, &Pod::serves_pool, &Pod::drivers,
    &Pod::features, &Pod::os, &Pod::volumes, &Pod::may_start_first, &Pod::why_not_first, &Pod::quota_use);

template <>
inline constexpr auto members_of<Budget> =
    list_members(&Budget::name, &Budget::space, &Budget::selector, &Budget::allowed, &Budget::yields);

template <>
inline constexpr auto members_of<Volume> =
    list_members(&Volume::name, &Volume::reach, &Volume::driver, &Volume::single_node);

template <>
inline constexpr auto members_of<Colocation> =
    list_members(&Colocation::workload, &Colocation::other, &Colocation::max_per_node);

template <>
inline constexpr auto members_of<Forecast> =
    list_members(&Forecast::periods, &Forecast::workloads, &Forecast::pods, &Forecast::nodes);

template <>
inline constexpr auto members_of<FailedPod> =
    list_members(&FailedPod::name, &FailedPod::workload, &FailedPod::node);

template <>
inline constexpr auto members_of<QueueUse> =
    list_members(&QueueUse::queue, &QueueUse::partition, &QueueUse::used);

template <>
inline constexpr auto members_of<InstanceType> =
    list_members(&InstanceType::name, &InstanceType::price, &InstanceType::spot_price,
                 &InstanceType::capacity, &InstanceType::allocatable, &InstanceType::architecture,
                 &InstanceType::gpu_model, &InstanceType::zones, &InstanceType::estimated);

template <>
inline constexpr auto members_of<NodePool> =
    list_members(&NodePool::name, &NodePool::requirements, &NodePool::limits, &NodePool::labels,
                 &NodePool::taints, &NodePool::closed, &NodePool::consolidates);

template <>
inline constexpr auto members_of<Provision> =
    list_members(&Provision::node, &Provision::instance_type, &Provision::zone, &Provision::like,
                 &Provision::wave, &Provision::spot, &Provision::type);

template <>
inline constexpr auto members_of<Snapshot> =
    list_members(&Snapshot::source, &Snapshot::time, &Snapshot::nodes, &Snapshot::pods, &Snapshot::budgets,
                 &Snapshot::volumes, &Snapshot::namespaces, &Snapshot::colocations, &Snapshot::forecast,
                 &Snapshot::alerts, &Snapshot::failed, &Snapshot::queue_use, &Snapshot::quota_room,
                 &Snapshot::max_replicas, &Snapshot::catalog, &Snapshot::node_pools, &Snapshot::daemon_sets);

}  // namespace stowage
