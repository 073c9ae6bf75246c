#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace stowage {

/// A benchmark's command line, in which each flag takes one value, once. Bad usage throws InputError.
class Flags {
 public:
  /// `defaults` names every flag. One whose default is empty has no value unless it is given.
  Flags(std::span<char*> words, std::map<std::string, std::string> defaults, std::string usage);

  bool has(const std::string& flag) const { return !values_.at(flag).empty(); }
  const std::string& text(const std::string& flag) const;
  double number(const std::string& flag, double least, double most) const;
  int whole(const std::string& flag, int least, int most) const;

  /// The words that are neither flags nor their values. There must be from `least` to `most`.
  const std::vector<std::string>& operands(std::size_t least, std::size_t most) const;

 private:
  std::map<std::string, std::string> values_;
  std::vector<std::string> operands_;
  std::string usage_;
};

/// Runs a program's body on the words after its name. Returns the exit status: 2, with a message, if it
/// throws.
int run_program(int count, char** words, const std::function<void(std::span<char*>)>& body);

}  // namespace stowage
