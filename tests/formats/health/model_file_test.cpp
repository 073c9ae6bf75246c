#include "formats/health/model_file.hpp"

#include <gmock/gmock.h>

#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

const HealthModelFile sample{{-4.25, {{"faults_7d", 1.5, true, 0.125}, {"heat", 0.03, false, 38}}},
                             {"failed", 7000, 120, 0.5, 0.81, false}};

HealthModelFile model_in(std::string_view text) {
  return read_health_model(testing::Scratch().write("m.json", text));
}

TEST(HealthModelFile, OpensTheFileOfRelease01) {
  EXPECT_EQ(read_health_model(testing::source_path("tests/formats/health/release_0_1.json")), sample);
}

TEST(HealthModelFile, ReadsBackEveryDigit) {
  HealthModelFile exact = sample;
  exact.model.terms[0].weight = 1e-9 / 3;
  exact.origin.held_out_auc.reset();
  EXPECT_EQ(model_in(health_model_json(exact)), exact);
}

TEST(HealthModelFile, MustSayThatItPredictsFailure) {
  const std::string start = R"({"format": "stowage.health-model/1", "intercept": 1, "terms": [])";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {start + "}", R"(has no "outcome")"},
      {start + R"(, "outcome": "normal"})", R"(outcome: "normal" is not "failure")"},
      {R"({"format": "stowage.health-model/2"})", "is newer than this release reads"},
      {R"({"format": "stowage.plan/1"})", "is not the format expected here"},
      {"{}", R"(has no "format")"}};
  for (const auto& each : cases)
    EXPECT_THAT(testing::refusal_of([&] { model_in(each.first); }), ::testing::HasSubstr(each.second));
}

}  // namespace
}  // namespace stowage
