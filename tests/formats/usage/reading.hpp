#pragma once

#include <cmath>

#include <gmock/gmock.h>

#include "formats/usage/usage_reader.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage::testing {

/// 2023-11-14T22:13:20Z.
inline constexpr Timestamp t0 = 1'700'000'000;

/// Reads usage from text, and keeps the warnings.
class UsageReading : public ::testing::Test {
 protected:
  Usage read(std::string_view name, std::string_view text, const std::string& resource = {}) {
    const UsageFile file{scratch.write(name, text), resource};
    return read_usage({&file, 1}, warnings);
  }

  std::string refusal(std::string_view name, std::string_view text, const std::string& resource = {}) {
    return refusal_of([&] { read(name, text, resource); });
  }

  Scratch scratch;
  std::vector<std::string> warnings;
};

/// A line for each series: its subject, its resource, and each amount with its seconds after t0.
inline std::string listed(const Usage& usage) {
  std::string text;
  for (const Series& series : usage) {
    text += series.subject.name + ' ' + series.resource;
    for (const auto [time, amount] : series.samples) {
      text += ' ' + std::to_string(std::llround(amount)) + '@' + std::to_string(time - t0);
    }
    text += '\n';
  }
  return text;
}

}  // namespace stowage::testing
