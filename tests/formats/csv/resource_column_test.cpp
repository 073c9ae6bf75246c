#include "formats/csv/resource_column.hpp"

#include <gmock/gmock.h>

#include "tests/formats/refusal.hpp"

namespace stowage {
namespace {

using ::testing::HasSubstr;
using testing::refusal_of;

std::pair<std::string, Amount> read(const std::string& title, const std::string& cell,
                                    Round round = Round::up) {
  CsvTable table("node," + title + "\na," + cell, "t.csv", {});
  table.next();
  const auto column = ResourceColumn::named(title);
  return {column.resource, column.read(table, 1, round)};
}

TEST(ResourceColumn, TakesUnitsFromTheNameOrTheCell) {
  const std::vector<std::tuple<std::string, std::string, std::string, Amount>> cases = {
      {"cpu", "1.5", "cpu", 1500},
      {"cpu", "0.7351", "cpu", 736},
      {"cpu", "0.30000000000000004", "cpu", 300},
      {"cpu", "1e-50", "cpu", 1},
      {"cpu", "500m", "cpu", 500},
      {"vCPUs", "2 cores", "cpu", 2000},
      {"cpu_milli", "250", "cpu", 250},
      {"CPU request (m)", "250", "cpu", 250},
      {"memory_gib", "16", "memory", 16 * gibibyte},
      {"memory_gib", "512Mi", "memory", gibibyte / 2},
      {"RAM [MiB]", "1024", "memory", gibibyte},
      {"Memory in GB", "2", "memory", 2'000'000'000},
      {"memory", "16 gib", "memory", 16 * gibibyte},
      {"memory", "129M", "memory", 129'000'000},
      {"memory", "0", "memory", 0},
      {"memory_bytes", "1.073741824E+09", "memory", gibibyte},
      {"disk_tib", "0.5", "storage", 512 * gibibyte},
      {"ephemeral-storage", "1Gi", "ephemeral-storage", gibibyte},
      {"hugepages-2Mi", "4Mi", "hugepages-2Mi", 4 << 20},
      {"GPUs", "0.5", "gpu", 500},
      {"nvidia.com/gpu", "8", "nvidia.com/gpu", 8000},
      {"GPU memory (KiB)", "1", "gpu_memory", 1'024'000},
      {"m", "3", "m", 3000},
  };
  for (const auto& [title, cell, resource, amount] : cases) {
    EXPECT_EQ(read(title, cell), std::pair(resource, amount)) << title << " " << cell;
  }
}

TEST(ResourceColumn, RoundsAFractionOfAByteAsAsked) {
  EXPECT_EQ(read("memory_gib", "0.1", Round::down).second, 107'374'182);
  EXPECT_EQ(read("memory_gib", "0.1", Round::up).second, 107'374'183);
  EXPECT_EQ(read("cpu", "0.0001", Round::down).second, 1);
}

TEST(ResourceColumn, RefusesWhatHasNoCertainSize) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"memory", "16", R"(line 2: memory: "16" has no unit)"},
      {"memory", "512m", "has no unit that memory can have"},
      {"cpu", "500M", "has no unit that cpu can have"},
      {"cpu", "2Gi", "has no unit that cpu can have"},
      {"cpu", "50%", "has no unit that cpu can have"},
      {"cpu", "-1", "is negative"},
      {"cpu", "inf", "is not a number"},
      {"cpu", "1e13", "is too large"},
      {"memory", "99999999999999999999999Pi", "is too large"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(refusal_of([&] { read(each[0], each[1]); }), HasSubstr(each[2])) << each[1];
  }
}

}  // namespace
}  // namespace stowage
