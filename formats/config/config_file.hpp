#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "cluster/settings.hpp"
#include "cluster/traits.hpp"
#include "formats/document/value.hpp"

namespace stowage {

/// A named set of settings.
enum class Profile { none, production };

inline constexpr std::array<std::string_view, 2> profile_names = {"none", "production"};

/// `settings` with what the profile sets for such a cluster.
Settings with_profile(Settings settings, Profile profile, const Traits& traits);

/// A config that has been read and checked. What its profile sets depends on the cluster, which is read
/// later.
class ConfigFile {
 public:
  /// As `read_config`.
  explicit ConfigFile(const std::filesystem::path& path);

  /// The defaults, then the profile, and then each key of the file. `instead` replaces the file's profile.
  Settings settings(const Traits& traits, std::optional<Profile> instead = std::nullopt) const;

  /// `earlier`, with what the file and its profile say about choosing.
  ChoiceSettings choice_over(ChoiceSettings earlier) const;

 private:
  std::string name_;
  JsonValue document_;
  Profile profile_ = Profile::none;
};

/// The values of `--profile` and `--survive`.
Profile parse_profile(std::string_view text);
Survive parse_survive(std::string_view text);

}  // namespace stowage
