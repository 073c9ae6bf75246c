#pragma once

#include <fstream>
#include <initializer_list>
#include <string>
#include <string_view>

namespace stowage::generated {

/// Writes JSON with kubectl's layout, through a buffer of fixed size.
class JsonFile {
 public:
  explicit JsonFile(const std::string& path);

  /// Adds a piece of JSON, whatever its own spacing. `$0` to `$9`, in strings or as numbers, stand for
  /// `values`. Strings have no escapes.
  void add(std::string_view piece, std::initializer_list<std::string_view> values = {});

  /// Throws InputError when anything could not be written.
  void finish();

 private:
  void add_mark(char mark);
  void new_line();
  void flush();

  std::string path_;
  std::ofstream file_;
  std::string buffer_;
  int depth_ = 0;
  bool in_string_ = false;
  bool just_opened_ = false;
  bool comma_due_ = false;  ///< A comma before a closing bracket is dropped, so every item may end in one.
};

}  // namespace stowage::generated
