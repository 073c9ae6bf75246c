#pragma once

#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "cluster/input_error.hpp"

// A folder holds other files beside those that we read. When one of its files cannot be read, it is either
// ours and damaged, which is an error, or a stray, which is skipped. Its name and what is left of it decide.

namespace stowage {

/// What can be read of a file that may be damaged anywhere, up to its first 64 MiB.
class Remains {
 public:
  explicit Remains(const std::filesystem::path& path);

  /// Its ASCII, in lower case and without spaces, quotes and commas, so that JSON and YAML both read
  /// "kind:podmetadata:".
  const std::string& text() const { return text_; }

  /// Whether the text has one of these.
  bool mention(std::initializer_list<std::string_view> phrases) const;

  /// Whether it is there but cannot be opened, so that it may hold anything.
  bool locked() const { return locked_; }

 private:
  std::string text_;
  bool locked_ = false;
};

/// Whether a word of the file's name, before its extensions, is one of these: "core_v1_Pods.json" has "pods".
bool name_has_word(const std::filesystem::path& path, std::span<const std::string_view> words);

/// The warning for a stray, from the error that reading it gave.
std::string stray_warning(const InputError& error, std::string_view wanted);

}  // namespace stowage
