#include "cluster/fingerprint.hpp"

#include <bit>
#include <cstdint>
#include <ranges>
#include <tuple>
#include <type_traits>

#include <fmt/format.h>
#include <xxhash.h>

#include "cluster/settings_members.hpp"

namespace stowage {
namespace {

/// Release 0.1 passed over these parts of a dump. With them, its plans and checkpoints would no longer match
/// the dump that they were made from.
template <typename Type>
inline constexpr auto unhashed = std::tuple();

template <>
inline constexpr auto unhashed<Pod> =
    std::tuple(&Pod::volumes, &Pod::may_start_first, &Pod::why_not_first, &Pod::quota_use);

template <>
inline constexpr auto unhashed<Budget> = std::tuple(&Budget::yields);

template <>
inline constexpr auto unhashed<Snapshot> =
    std::tuple(&Snapshot::quota_room, &Snapshot::max_replicas, &Snapshot::node_pools, &Snapshot::daemon_sets);

template <typename Owner, typename Member>
bool is_hashed(Member Owner::* member) {
  [[maybe_unused]] const auto is_it = [member]<typename Other>(Other Owner::* other) {
    if constexpr (std::is_same_v<Other, Member>) return other == member;
    return false;
  };
  return !std::apply([&](auto... other) { return (is_it(other) || ...); }, unhashed<Owner>);
}

/// Hashes an encoding that is the same on every machine, and in which different values never read alike.
class Hasher {
 public:
  template <typename Value>
  void add(const Value& value) {
    if constexpr (HasMembers<Value>) {
      add_members(value);
    } else if constexpr (std::is_same_v<Value, std::string>) {
      add(value.size());
      bytes_ += value;
    } else if constexpr (std::ranges::range<Value>) {
      add(value.size());
      for (const auto& item : value) add(item);
    } else if constexpr (std::is_same_v<Value, double>) {
      add_number(std::bit_cast<std::uint64_t>(value + 0.0));  // The sum turns -0 into 0.
    } else {
      add_number(static_cast<std::uint64_t>(value));
    }
  }

  template <typename Value>
  void add(const std::optional<Value>& value) {
    add(value.has_value());
    if (value) add(*value);
  }

  template <typename Key, typename Value>
  void add(const std::pair<Key, Value>& entry) {
    add(entry.first);
    add(entry.second);
  }

  /// Folds the pending bytes into the hash, and returns it.
  std::uint64_t flush() {
    hash_ = XXH3_64bits_withSeed(bytes_.data(), bytes_.size(), hash_);
    bytes_.clear();
    return hash_;
  }

 private:
  static constexpr std::size_t block_size = std::size_t{1} << 16;

  /// Members at their defaults are left out, so that a release which adds one keeps earlier fingerprints.
  template <typename Value>
  void add_members(const Value& value) {
    [[maybe_unused]] static const Value defaults{};
    for_each_member<Value>([&](unsigned position, auto member) {
      if (!is_hashed(member) || value.*member == defaults.*member) return;
      add(position + 1);
      add(value.*member);
    });
    add(0);
  }

  void add_number(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes_ += static_cast<char>((number & 0x7f) | 0x80);
    bytes_ += static_cast<char>(number);
    if (bytes_.size() >= block_size) flush();
  }

  std::string bytes_;
  std::uint64_t hash_ = 0;
};

template <typename Value>
std::string digits_of(const Value& value) {
  Hasher hasher;
  hasher.add(value);
  return fmt::format("{:016x}", hasher.flush());
}

}  // namespace

std::string fingerprint_of(const Snapshot& snapshot) { return digits_of(snapshot); }

std::string fingerprint_of(const Settings& settings) { return digits_of(settings); }

}  // namespace stowage
