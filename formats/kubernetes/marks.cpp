#include "formats/kubernetes/marks.hpp"

#include <algorithm>

#include "formats/kubernetes/times.hpp"

namespace stowage {
namespace {

constexpr std::string_view do_not_disrupt = "karpenter.sh/do-not-disrupt";

bool is_set(Field mark) { return mark && mark.text() != "false"; }

}  // namespace

void read_marks(Field annotations, std::optional<Timestamp> started, Pod& pod) {
  const Field safe = annotations["cluster-autoscaler.kubernetes.io/safe-to-evict"];
  pod.safe_to_evict = safe.text() == "true";
  // The descheduler looks only for the key, whose value YAML may leave null.
  const bool prefers_to_stay = std::ranges::any_of(annotations.members(), [](Field mark) {
    return mark.key() == "descheduler.alpha.kubernetes.io/prefer-no-eviction";
  });
  pod.opted_out =
      (safe && !pod.safe_to_evict) || prefers_to_stay || is_set(annotations["karpenter.sh/do-not-evict"]);

  const Field karpenter = annotations[do_not_disrupt];
  if (pod.opted_out || !is_set(karpenter)) return;
  const auto duration = parse_duration(karpenter.text());
  if (duration && started) {
    pod.opted_out_until = *started + *duration;
  } else {
    pod.opted_out = true;
  }
}

void read_marks(Field annotations, Node& node) {
  node.do_not_disrupt = is_set(annotations[do_not_disrupt]);
  node.scale_down_disabled = is_set(annotations["cluster-autoscaler.kubernetes.io/scale-down-disabled"]) ||
                             is_set(annotations["karpenter.sh/do-not-consolidate"]);
  node.being_removed = std::ranges::any_of(node.taints, [](const Taint& taint) {
    return taint.key == "karpenter.sh/disrupted" || taint.key == "karpenter.sh/disruption" ||
           taint.key == "ToBeDeletedByClusterAutoscaler";
  });
}

bool is_expendable(Field annotations, std::string_view volume) {
  const std::string_view list =
      annotations["cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes"].text();
  const auto fenced = [](std::string_view text) { return "," + std::string(text) + ","; };
  return fenced(list).find(fenced(volume)) != std::string::npos;
}

}  // namespace stowage
