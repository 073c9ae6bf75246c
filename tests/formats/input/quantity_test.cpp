#include "formats/input/quantity.hpp"

#include <vector>

#include <gmock/gmock.h>

#include "tests/formats/refusal.hpp"

namespace stowage {
namespace {

TEST(Quantity, ReadsEverySpellingExactly) {
  struct Case {
    std::string_view text;
    std::string_view resource;
    Amount amount;
  };
  const std::vector<Case> cases = {{"2", "cpu", 2000},
                                   {"+1.5", "cpu", 1500},
                                   {".5", "cpu", 500},
                                   {"5.", "cpu", 5000},
                                   {"100m", "cpu", 100},
                                   {"0.07", "cpu", 70},
                                   {"1n", "cpu", 1},
                                   {"1001u", "cpu", 2},
                                   {"1e-999999999999", "cpu", 1},
                                   {"-0", "cpu", 0},
                                   {"0e999", "cpu", 0},
                                   {"129e6", "memory", 129'000'000},
                                   {"1E3", "memory", 1000},
                                   {"0.001E", "memory", 1'000'000'000'000'000},
                                   {"1k", "memory", 1000},
                                   {"1Ki", "memory", 1024},
                                   {"1.5Gi", "memory", 3 * gibibyte / 2},
                                   {"8Pi", "memory", max_amount},
                                   {"1288490188800m", "memory", 1'288'490'189},
                                   {"0.000000000931322574615478515625Gi", "memory", 1},
                                   {"1.00000000000000000000000000000000000000001Gi", "memory", gibibyte + 1},
                                   {"2Mi", "hugepages-2Mi", 2 << 20},
                                   {"110", "pods", 110'000},
                                   {"500m", "nvidia.com/gpu", 1000}};
  for (const auto& [text, resource, amount] : cases) {
    EXPECT_EQ(parse_amount(text, resource, Rounding::kubernetes, {}), amount) << text;
  }
}

TEST(Quantity, CanKeepFractionsOfADevice) {
  EXPECT_EQ(parse_amount("0.5", "gpu", Rounding::thousandths, {}), 500);
  EXPECT_EQ(parse_amount("0.5", "memory", Rounding::thousandths, {}), 1);
}

TEST(Quantity, RoundsASumOnce) {
  Quantity sum = Quantity::parse("500u").value;
  sum += Quantity::parse("0.0005").value;
  EXPECT_EQ(sum.amount("cpu", Rounding::kubernetes), 1);
}

TEST(Quantity, RefusesWhatIsNotOne) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> cases = {
      {"is not a quantity",
       {"", ".", "NaN", "inf", "Gi", "1K", "1gi", "1GB", "1 Gi", "1,5", "1.2.3", "1e", "--1"}},
      {"is negative", {"-1", "-1n", "-1e99"}},
      {"is too large",
       {"1E", "9Pi", "8Ei", "1e400", "1e99999999999", "99999999999999999999999999999999999999999"}}};
  for (const auto& [problem, texts] : cases) {
    for (const std::string& text : texts) {
      EXPECT_THAT(testing::refusal_of([&] { parse_amount(text, "memory", Rounding::kubernetes, {"file"}); }),
                  ::testing::AllOf(::testing::StartsWith("file: \"" + text), ::testing::HasSubstr(problem)));
    }
  }
}

}  // namespace
}  // namespace stowage
