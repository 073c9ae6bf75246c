#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace stowage::testing {

/// A path inside the source tree.
std::filesystem::path source_path(std::string_view relative);

/// A path in the `shared` folder beside the source tree, which holds public data sets and outside checkers.
/// Most checkouts have no such folder.
std::filesystem::path shared_path(std::string_view relative);

#define SKIP_WITHOUT_SHARED()                                            \
  if (!std::filesystem::exists(::stowage::testing::shared_path("data"))) \
  GTEST_SKIP() << "../shared is "                                        \
                  "absent"

std::string contents_of(const std::filesystem::path& file);

/// A new empty folder that is removed with this object.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }

  /// Writes a file, making its folders, and returns its path.
  std::filesystem::path write(std::string_view name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

}  // namespace stowage::testing
