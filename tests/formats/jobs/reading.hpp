#pragma once

#include <gmock/gmock.h>

#include "formats/jobs/job_reader.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage::testing {

class JobFile : public ::testing::Test {
 protected:
  std::vector<Job> read(std::string_view text, std::string_view name = "jobs.yaml") {
    warnings.clear();
    return read_jobs(scratch.write(name, text), warnings);
  }

  /// Each case is a file's text and part of the message that refuses it.
  void expect_refusals(const std::vector<std::pair<std::string, std::string>>& cases,
                       std::string_view name = "jobs.yaml") {
    for (const auto& each : cases) {
      EXPECT_THAT(refusal_of([&] { read(each.first, name); }), ::testing::HasSubstr(each.second))
          << each.first;
    }
  }

  Scratch scratch;
  std::vector<std::string> warnings;
};

}  // namespace stowage::testing
