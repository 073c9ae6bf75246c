#include "benchmarks/flags.hpp"

#include <cmath>
#include <cstdio>
#include <set>

#include <fmt/format.h>

#include "cluster/input_error.hpp"

namespace stowage {

Flags::Flags(std::span<char*> words, std::map<std::string, std::string> defaults, std::string usage)
    : values_(std::move(defaults)), usage_("usage: " + std::move(usage)) {
  std::set<std::string> given;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string word = words[i];
    if (!word.starts_with('-')) {
      operands_.push_back(word);
    } else if (values_.contains(word) && given.insert(word).second && ++i < words.size()) {
      values_[word] = words[i];
    } else {
      throw InputError(usage_);
    }
  }
}

const std::string& Flags::text(const std::string& flag) const {
  if (!has(flag)) throw InputError(usage_);
  return values_.at(flag);
}

double Flags::number(const std::string& flag, double least, double most) const {
  char* end = nullptr;
  const double value = std::strtod(text(flag).c_str(), &end);
  if (*end == '\0' && value >= least && value <= most) return value;
  throw InputError({"", "", flag}, text(flag), fmt::format("is not a number from {} to {}", least, most));
}

int Flags::whole(const std::string& flag, int least, int most) const {
  const double value = number(flag, least, most);
  if (value != std::floor(value)) throw InputError({"", "", flag}, text(flag), "is not a whole number");
  return static_cast<int>(value);
}

const std::vector<std::string>& Flags::operands(std::size_t least, std::size_t most) const {
  if (operands_.size() < least || operands_.size() > most) throw InputError(usage_);
  return operands_;
}

int run_program(int count, char** words, const std::function<void(std::span<char*>)>& body) {
  try {
    body(std::span(words, count).subspan(1));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", words[0], error.what());
    return 2;
  }
}

}  // namespace stowage
