#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/input_error.hpp"
#include "formats/yarn/document.hpp"

namespace stowage {

inline constexpr std::string_view capacity_prefix = "yarn.scheduler.capacity.";

/// A Hadoop configuration. Keys are what follows `capacity_prefix` in a property's name.
class YarnProperties {
 public:
  /// Of two properties with one name the later counts, unless the earlier is final.
  explicit YarnProperties(const YarnDocument& document);

  const std::string& file() const { return file_; }
  Location location(std::string_view key) const;

  /// Whether it is the ResourceManager's reply, and not a file that it may or may not have loaded.
  bool live() const { return live_; }

  /// The value with its spaces, and its ${references} expanded. Throws InputError if one cannot be.
  std::optional<std::string> value(std::string_view key) const;

  /// Without its spaces, and empty when it is not set.
  std::string text(std::string_view key) const;

  /// The keys that start with `start`, in order, with their values as written.
  std::vector<std::pair<std::string_view, std::string_view>> starting_with(std::string_view start) const;

 private:
  std::string file_;
  std::map<std::string, std::string, std::less<>> values_;  ///< By full name.
  bool live_ = false;
};

}  // namespace stowage
