#include "formats/plan/constraints_binding.hpp"

#include <array>

#include "formats/plan/verbatim_bindings.hpp"

namespace stowage {
namespace {

using bind::sparse;
using Members = std::vector<bind::Member>;

constexpr auto operators =
    std::to_array<std::string_view>({"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"});

Members requirement(Requirement& each) {
  return {{"key", bind::verbatim(each.key)},
          {"operator", bind::choice(each.op, operators)},
          {"values", bind::verbatim_list(each.values)}};
}

Binding bind_selector(Selector& selector) {
  return bind::shared("selector", bind::list(selector.requirements, sparse<Requirement, requirement>));
}

Members node_term(NodeTerm& term) {
  return {{"labels", bind_selector(term.labels)},
          {"fields", bind_selector(term.fields), "Sees the node's name under the key metadata.name."}};
}

Binding bind_node_term(NodeTerm& term) {
  return bind::shared("node_term", sparse<NodeTerm, node_term>(term));
}

Binding bind_node_affinity(NodeAffinity& affinity) { return bind::list(affinity.terms, bind_node_term); }

Members toleration(Toleration& each) {
  return {{"key", bind::verbatim(each.key), "Empty or absent matches every key."},
          {"value", bind::optional(each.value, bind::verbatim), "Null or absent matches every value."},
          {"effect",
           bind::optional(each.effect,
                          [](TaintEffect& effect) { return bind::choice(effect, taint_effect_names); }),
           "Null or absent matches every effect."}};
}

Members pod_term(PodTerm& term) {
  return {{"selector", bind::optional(term.selector, bind_selector), "Null or absent matches no pod."},
          {"topology_key", bind::verbatim(term.topology_key)},
          {"namespaces", bind::verbatim_list(term.namespaces),
           "With no namespace_selector either, the pod's own."},
          {"namespace_selector", bind::optional(term.namespace_selector, bind_selector)}};
}

Binding bind_pod_term(PodTerm& term) { return bind::shared("pod_term", sparse<PodTerm, pod_term>(term)); }

Members spread(SpreadConstraint& each) {
  return {{"selector", bind::optional(each.selector, bind_selector), "Null or absent matches no pod."},
          {"topology_key", bind::verbatim(each.topology_key)},
          {"max_skew", bind::whole(each.max_skew, 1)},
          {"min_domains", bind::whole(each.min_domains, 1)},
          {"hard", bind::flag(each.hard), "DoNotSchedule, as against ScheduleAnyway."},
          {"honor_node_affinity", bind::flag(each.honor_node_affinity)},
          {"honor_taints", bind::flag(each.honor_taints)}};
}

Members host_port(HostPort& each) {
  return {{"port", bind::whole(each.port, 1, 65535), bind::Need::required},
          {"protocol", bind::name(each.protocol)},
          {"address", bind::name(each.address)}};
}

Binding bind_node_wish(PreferredNodeTerm& wish) {
  return bind::object({{"term", bind_node_term(wish.term)}, {"weight", bind::whole(wish.weight, 1, 100)}});
}

Binding bind_pod_wish(PreferredPodTerm& wish) {
  return bind::object({{"term", bind_pod_term(wish.term)}, {"weight", bind::whole(wish.weight, 1, 100)}});
}

Members all_constraints(Constraints& all) {
  return {{"node_selector", bind_selector(all.node_selector), "Requirements that must all hold."},
          {"node_affinity", bind::optional(all.node_affinity, bind_node_affinity),
           "Terms of which one must hold."},
          {"tolerations", bind::list(all.tolerations, sparse<Toleration, toleration>)},
          {"affinity", bind::list(all.affinity, bind_pod_term)},
          {"anti_affinity", bind::list(all.anti_affinity, bind_pod_term)},
          {"spread", bind::list(all.spread, sparse<SpreadConstraint, spread>)},
          {"host_ports", bind::list(all.host_ports, sparse<HostPort, host_port>)},
          {"preferred_nodes", bind::list(all.preferred_nodes, bind_node_wish)},
          {"preferred_affinity", bind::list(all.preferred_affinity, bind_pod_wish)},
          {"preferred_anti_affinity", bind::list(all.preferred_anti_affinity, bind_pod_wish)}};
}

}  // namespace

Binding bind_constraints(Constraints& constraints) {
  return bind::shared("constraints", sparse<Constraints, all_constraints>(constraints));
}

}  // namespace stowage
