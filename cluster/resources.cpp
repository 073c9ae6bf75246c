#include "cluster/resources.hpp"

#include <cmath>

#include <fmt/format.h>

namespace stowage {

ResourceKind kind_of(std::string_view resource) {
  if (resource == "cpu") return ResourceKind::cpu;
  if (resource == "memory") return ResourceKind::memory;
  if (resource == "storage" || resource == "ephemeral-storage") return ResourceKind::storage;
  if (resource == "gpu" || resource.ends_with("/gpu")) return ResourceKind::gpu;
  return ResourceKind::other;
}

bool counted_in_bytes(std::string_view resource) {
  const ResourceKind kind = kind_of(resource);
  return kind == ResourceKind::memory || kind == ResourceKind::storage || resource.starts_with("hugepages-");
}

Amount amount_of(const Resources& resources, std::string_view resource) {
  const auto found = resources.find(resource);
  return found == resources.end() ? 0 : found->second;
}

double in_natural_units(std::string_view resource, double amount) {
  return amount / (counted_in_bytes(resource) ? static_cast<double>(gibibyte) : 1000.0);
}

std::string describe_amount(std::string_view resource, double amount) {
  const double rounded = std::round(in_natural_units(resource, amount) * 1000) / 1000;
  return fmt::format("{}{}", rounded, counted_in_bytes(resource) ? " GiB" : "");
}

}  // namespace stowage
