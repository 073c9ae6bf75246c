#include "formats/kubernetes/pod_constraints.hpp"

#include <utility>

#include <fmt/format.h>

#include "base/sorted_set.hpp"
#include "formats/kubernetes/node_object.hpp"
#include "formats/kubernetes/requests.hpp"

namespace stowage {
namespace {

constexpr std::string_view required = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view preferred = "preferredDuringSchedulingIgnoredDuringExecution";

/// Whether a field with two possible values has the value `yes`.
bool chooses(Field field, std::string_view yes, std::string_view no, bool fallback) {
  const std::string_view given = field.text(fallback ? yes : no);
  if (given != yes && given != no) field.refuse(fmt::format("is neither {} nor {}", yes, no));
  return given == yes;
}

std::vector<Toleration> read_tolerations(Field list, Unsupported& unsupported) {
  std::vector<Toleration> tolerations;
  for (const Field item : list.items()) {
    const std::string_view op = item["operator"].text("Equal");
    if (op != "Equal" && op != "Exists") {
      unsupported.push_back(fmt::format("toleration operator {}", op));
      continue;
    }
    Toleration toleration{.key = std::string(item["key"].text())};
    if (op == "Equal" && toleration.key.empty()) {
      unsupported.emplace_back("toleration with no key");
      continue;
    }
    if (op == "Equal") toleration.value = item["value"].text();
    if (const Field effect = item["effect"]; !effect.text().empty())
      toleration.effect = read_taint_effect(effect);
    // Every pod has timed tolerations of the node-state taints, and no pod is sent to a node that has those.
    if (item["tolerationSeconds"] && !toleration.key.starts_with("node.kubernetes.io/") &&
        !toleration.key.starts_with("node.alpha.kubernetes.io/") && !toleration.key.empty()) {
      unsupported.emplace_back("timed toleration");
    }
    tolerations.push_back(std::move(toleration));
  }
  make_sorted_set(tolerations);
  return tolerations;
}

PodTerm read_pod_term(Field term, const Labels& labels, Unsupported& unsupported) {
  note_unknown_fields(term,
                      {"labelSelector", "topologyKey", "namespaces", "namespaceSelector", "matchLabelKeys",
                       "mismatchLabelKeys"},
                      unsupported);
  PodTerm result{.selector = read_label_selector(term["labelSelector"], unsupported),
                 .topology_key = std::string(term["topologyKey"].required_text()),
                 .namespaces = term["namespaces"].texts(),
                 .namespace_selector = read_label_selector(term["namespaceSelector"], unsupported)};
  make_sorted_set(result.namespaces);
  fold_label_keys(term["matchLabelKeys"], Requirement::Operator::in, labels, result.selector);
  fold_label_keys(term["mismatchLabelKeys"], Requirement::Operator::not_in, labels, result.selector);
  return result;
}

int read_weight(Field wish) { return wish["weight"].integer(1, 1, 100); }

void read_pod_affinity(Field affinity, const Labels& labels, std::vector<PodTerm>& hard,
                       std::vector<PreferredPodTerm>& soft, Unsupported& unsupported) {
  note_unknown_fields(affinity, {required, preferred}, unsupported);
  for (const Field term : affinity[required].items())
    hard.push_back(read_pod_term(term, labels, unsupported));
  for (const Field wish : affinity[preferred].items()) {
    soft.push_back({read_pod_term(wish["podAffinityTerm"], labels, unsupported), read_weight(wish)});
  }
}

SpreadConstraint read_spread(Field item, const Labels& labels, Unsupported& unsupported) {
  note_unknown_fields(item,
                      {"labelSelector", "topologyKey", "maxSkew", "minDomains", "whenUnsatisfiable",
                       "nodeAffinityPolicy", "nodeTaintsPolicy", "matchLabelKeys"},
                      unsupported);
  SpreadConstraint spread{.selector = read_label_selector(item["labelSelector"], unsupported),
                          .topology_key = std::string(item["topologyKey"].required_text()),
                          .max_skew = item["maxSkew"].integer(1, 1),
                          .min_domains = item["minDomains"].integer(1, 1),
                          .hard = chooses(item["whenUnsatisfiable"], "DoNotSchedule", "ScheduleAnyway", true),
                          .honor_node_affinity = chooses(item["nodeAffinityPolicy"], "Honor", "Ignore", true),
                          .honor_taints = chooses(item["nodeTaintsPolicy"], "Honor", "Ignore", false)};
  fold_label_keys(item["matchLabelKeys"], Requirement::Operator::in, labels, spread.selector);
  // For spread alone, the scheduler counts no pod under an empty selector.
  if (spread.selector && spread.selector->requirements.empty()) spread.selector.reset();
  return spread;
}

std::vector<HostPort> read_host_ports(Field spec) {
  constexpr int highest_port = 65535;
  const bool host_network = spec["hostNetwork"].flag();
  std::vector<Field> containers = spec["containers"].items();
  std::ranges::copy_if(spec["initContainers"].items(), std::back_inserter(containers), is_sidecar);
  std::vector<HostPort> ports;
  for (const Field container : containers) {
    for (const Field port : container["ports"].items()) {
      int number = port["hostPort"].integer(0, 0, highest_port);
      if (number == 0 && host_network) number = port["containerPort"].integer(0, 0, highest_port);
      if (number == 0) continue;
      const Field protocol = port["protocol"];
      const std::string_view name = protocol.text("TCP");
      if (name != "TCP" && name != "UDP" && name != "SCTP") protocol.refuse("is not TCP, UDP or SCTP");
      ports.push_back({number, std::string(name), std::string(port["hostIP"].text("0.0.0.0"))});
    }
  }
  make_sorted_set(ports);
  return ports;
}

}  // namespace

Constraints read_constraints(Field spec, const Labels& labels, Unsupported& unsupported) {
  Constraints result;
  result.node_selector = Selector::equal_to(spec["nodeSelector"].labels());
  result.tolerations = read_tolerations(spec["tolerations"], unsupported);
  result.host_ports = read_host_ports(spec);
  for (const Field item : spec["topologySpreadConstraints"].items()) {
    result.spread.push_back(read_spread(item, labels, unsupported));
  }

  const Field affinity = spec["affinity"];
  if (!affinity) return result;
  note_unknown_fields(affinity, {"nodeAffinity", "podAffinity", "podAntiAffinity"}, unsupported);
  const Field nodes = affinity["nodeAffinity"];
  note_unknown_fields(nodes, {required, preferred}, unsupported);
  result.node_affinity = read_node_affinity(nodes[required], unsupported);
  for (const Field wish : nodes[preferred].items()) {
    result.preferred_nodes.push_back({read_node_term(wish["preference"], unsupported), read_weight(wish)});
  }
  read_pod_affinity(affinity["podAffinity"], labels, result.affinity, result.preferred_affinity, unsupported);
  read_pod_affinity(affinity["podAntiAffinity"], labels, result.anti_affinity, result.preferred_anti_affinity,
                    unsupported);
  return result;
}

}  // namespace stowage
