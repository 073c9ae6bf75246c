#include "formats/document/resources_binding.hpp"

#include <gmock/gmock.h>

#include "tests/formats/refusal.hpp"

namespace stowage {
namespace {

Resources read(const std::string& json) {
  const std::string file = "r.json";
  const JsonValue document = parse_json(json, file);
  Resources resources;
  bind_resources(resources).read({document, file});
  return resources;
}

std::string written(Resources resources) { return json_text(bind_resources(resources).write()); }

TEST(ResourcesBinding, ReadsKeysAndUnitsAsATableDoes) {
  EXPECT_EQ(
      read(R"({"vcores": "500m", "memory_gib": 8, "Disk": "16GB", "nvidia.com/gpu": 1})"),
      (Resources{
          {"cpu", 500}, {"memory", 8 * gibibyte}, {"storage", 16'000'000'000}, {"nvidia.com/gpu", 1000}}));
}

TEST(ResourcesBinding, WritesShortExactQuantities) {
  EXPECT_EQ(written({{"cpu", 1500}, {"gpu", 2000}, {"memory", 8 * gibibyte}, {"storage", 1001}}),
            R"({"cpu": "1500m", "gpu": "2", "memory": "8Gi", "storage": "1001B"})"
            "\n");
}

TEST(ResourcesBinding, ReadsBackAnyNameAndAmount) {
  for (const Amount amount : {Amount{0}, Amount{1}, Amount{1024}, Amount{1000}, max_amount - 1, max_amount}) {
    Resources resources;
    for (const char* name : {"cpu", "cpus", "memory", "memory_gib", "hugepages-2Mi", "example.com/FPGA",
                             "a b", "'q'", "cache_mb"}) {
      resources[name] = amount;
    }
    EXPECT_EQ(read(written(resources)), resources);
  }
}

TEST(ResourcesBinding, RefusesWhatHasNoCertainSize) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"memory": 8})", R"(r.json: memory: "8" has no unit)"},
      {R"({"cpu": "1,500"})", "is not an amount"},
      {R"({"cpu": -1})", "is negative"},
      {R"({"cpu": 1, "cores": 2})", "gives cpu a second time"},
      {R"({"": 1})", "names no resource"}};
  for (const auto& each : cases) {
    EXPECT_THAT(testing::refusal_of([&] { read(each.first); }), ::testing::HasSubstr(each.second));
  }
}

}  // namespace
}  // namespace stowage
