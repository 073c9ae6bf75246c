#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace stowage {

/// A quantity of one resource: bytes for memory, storage and hugepages, and thousandths for everything
/// else. So 1500 is one and a half cores, and 2000 is two GPUs.
using Amount = std::int64_t;

/// The largest amount that any input may give. Sums over a cluster are taken in floating point.
inline constexpr Amount max_amount = Amount{1} << 53;

inline constexpr Amount gibibyte = Amount{1} << 30;

/// Amounts by resource name: "cpu", "memory", "ephemeral-storage", "nvidia.com/gpu", "pods".
using Resources = std::map<std::string, Amount, std::less<>>;

/// What a resource is to prices, hot spots and limits.
enum class ResourceKind { cpu, memory, storage, gpu, other };

/// "storage" and "ephemeral-storage" are storage. "gpu" and any "vendor/gpu" are GPUs.
ResourceKind kind_of(std::string_view resource);

bool counted_in_bytes(std::string_view resource);

/// The amount of `resource` in `resources`, or 0.
Amount amount_of(const Resources& resources, std::string_view resource);

/// An amount in the unit that people use: GiB for what is counted in bytes, and otherwise whole units.
double in_natural_units(std::string_view resource, double amount);

/// An amount for people to read: "1.5", "16 GiB".
std::string describe_amount(std::string_view resource, double amount);

}  // namespace stowage
