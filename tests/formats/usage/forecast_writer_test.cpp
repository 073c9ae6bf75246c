#include "formats/usage/forecast_writer.hpp"

#include <gtest/gtest.h>

#include "formats/snapshot_reader.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

TEST(ForecastWriter, WritesWhatReadsBackTheSame) {
  const testing::Scratch folder;
  folder.write("nodes.csv", "node,cpu,memory_gib,nvidia.com/gpu,licences\nweb,4,16,1,2\n");
  folder.write("pods.csv", "pod,workload,cpu\nweb,web,1\nweb-2,web,1\nx,\"=a,b\",1\n");
  const Forecast forecast{.periods = 2,
                          .workloads = {{"web", {{"cpu", {1, 1250}}, {"memory", {gibibyte, 0}}}},
                                        {"=a,b", {{"licences", {1000, 2000}}}}},
                          .pods = {{"web", {{"memory", {1, 1'234'567}}, {"nvidia.com/gpu", {250, 1000}}}}},
                          .nodes = {{"web", {{"cpu", {2000, 0}}}}}};
  folder.write("forecast.csv", forecast_csv(forecast));
  EXPECT_EQ(read_snapshot({&folder.path(), 1}).snapshot.forecast, forecast);
}

}  // namespace
}  // namespace stowage
