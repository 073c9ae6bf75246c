#include "cluster/capacity_type.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace stowage {
namespace {

struct CapacityLabel {
  std::string_view key;
  std::string_view spot;
  std::string_view on_demand;  ///< Empty where such a node lacks the label.
  std::string_view reserved;
};

constexpr auto capacity_labels =
    std::to_array<CapacityLabel>({{"karpenter.sh/capacity-type", "spot", "on-demand", "reserved"},
                                  {"eks.amazonaws.com/capacityType", "SPOT", "ON_DEMAND", "CAPACITY_BLOCK"},
                                  {"cloud.google.com/gke-spot", "true"},
                                  {"cloud.google.com/gke-preemptible", "true"},
                                  {"cloud.google.com/gke-provisioning", "spot", "standard"},
                                  {"kubernetes.azure.com/scalesetpriority", "spot", "regular"},
                                  {"kubernetes.azure.com/priority", "spot", "regular"},
                                  {"node.kubernetes.io/lifecycle", "spot", "on-demand"},
                                  {"node-lifecycle", "spot", "on-demand"},
                                  {"node-role.kubernetes.io/spot-worker", "true"},
                                  {"cluster.x-k8s.io/interruptible", ""}});

}  // namespace

CapacityType capacity_type_of(const Labels& labels) {
  for (const CapacityLabel& known : capacity_labels) {
    const auto label = labels.find(known.key);
    if (label == labels.end()) continue;
    if (label->second == known.spot) return CapacityType::spot;
    if (!known.reserved.empty() && label->second == known.reserved) return CapacityType::reserved;
  }
  return CapacityType::on_demand;
}

bool is_capacity_label(std::string_view key) {
  return std::ranges::count(capacity_labels, key, &CapacityLabel::key) > 0;
}

void set_spot(Labels& labels, bool spot) {
  for (const CapacityLabel& known : capacity_labels) {
    const auto label = labels.find(known.key);
    if (label == labels.end()) continue;
    if (!spot && known.on_demand.empty()) {
      labels.erase(label);
    } else if (spot || label->second == known.spot || label->second == known.reserved) {
      label->second = spot ? known.spot : known.on_demand;
    }
  }
  if (spot && capacity_type_of(labels) != CapacityType::spot)
    labels.emplace(capacity_labels.front().key, capacity_labels.front().spot);
}

}  // namespace stowage
