#include "cluster/node_labels.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "cluster/capacity_type.hpp"
#include "cluster/platform.hpp"
#include "cluster/type_name.hpp"

namespace stowage {
namespace {

/// Parts of the keys of labels that describe a node's hardware.
constexpr auto marks_of_a_type = std::to_array<std::string_view>(
    {"/instance-", "karpenter.azure.com/sku-", "cloud.google.com/machine-family", "/capacity-reservation-",
     "local-ssd", "feature.node.kubernetes.io/cpu-", "nvidia.com/gpu.count"});

/// Each is empty when we cannot tell.
std::string aws_label(std::string_view aspect, const TypeName& name, const InstanceType& type) {
  if (aspect == "instance-family") return name.family;
  if (aspect == "instance-size") return name.size;
  if (aspect == "instance-category") return name.series;
  if (aspect == "instance-generation") return std::to_string(name.generation);
  if (name.is_unusual() || name.is_accelerated()) return "";
  if (aspect == "instance-hypervisor") return "nitro";
  if (aspect != "instance-cpu-manufacturer") return "";
  if (type.architecture == "arm64") return "aws";
  return name.options.starts_with('a') ? "amd" : "intel";
}

std::string known_label(std::string_view aspect, const TypeName& name, const InstanceType& type) {
  const auto whole = [](Amount amount, Amount unit) {
    return amount > 0 ? std::to_string(amount / unit) : "";
  };
  if (among(aspect, {"instance-type", "sku-name"})) return type.name;
  if (among(aspect, {"instance-cpu", "sku-cpu"})) return whole(amount_of(type.capacity, "cpu"), 1000);
  if (among(aspect, {"instance-memory", "sku-memory"}))
    return whole(amount_of(type.capacity, "memory"), gibibyte / 1024);
  if (among(aspect, {"instance-gpu-count", "sku-gpu-count"}))
    return whole(amount_of(type.allocatable, "gpu"), 1000);
  if (among(aspect, {"instance-gpu-name", "sku-gpu-name"})) return type.gpu_model;
  if (name.cloud == Cloud::gcp && aspect == "machine-family") return name.family;
  if (name.cloud == Cloud::azure && aspect == "sku-version") return std::to_string(name.version());
  if (name.cloud == Cloud::azure && aspect == "sku-family")
    return type.name.substr(type.name.find('_') + 1, 1);
  return name.cloud == Cloud::aws ? aws_label(aspect, name, type) : "";
}

}  // namespace

LabelSource source_of(const Node& node, std::string_view key, std::string_view value) {
  const auto has = [&](std::string_view part) { return key.find(part) != std::string_view::npos; };
  // Only under some domain, since an operator's own `role=gpu-1` may equal a name by chance.
  if (key == "kubernetes.io/hostname" || (value == node.name && has("/"))) return LabelSource::name;
  if (key.ends_with("/zone") || key.ends_with("/zone-id") || (value == node.zone && has("zone")))
    return LabelSource::zone;
  if (among(key, architecture_labels)) return LabelSource::architecture;
  if (is_capacity_label(key)) return LabelSource::capacity_type;
  return std::ranges::any_of(marks_of_a_type, has) ? LabelSource::type : LabelSource::pool;
}

std::optional<std::string> type_label(std::string_view key, const InstanceType& type) {
  const TypeName name(type.name);
  const std::string_view aspect = key.substr(key.find('/') + 1);
  const bool is_about_a_disk =
      aspect == "instance-local-nvme" || aspect.find("local-ssd") != std::string_view::npos;
  if (aspect.starts_with("capacity-reservation-") || (is_about_a_disk && !name.has_local_disk()))
    return std::nullopt;
  std::string value = known_label(aspect, name, type);
  return value.empty() ? std::string(unknown_value) : value;
}

}  // namespace stowage
