#pragma once

#include <map>

#include <gmock/gmock.h>

#include "formats/csv/cluster_reader.hpp"
#include "tests/support/files.hpp"

namespace stowage::testing {

using Files = std::map<std::string, std::string>;

class CsvCluster : public ::testing::Test {
 protected:
  std::vector<std::filesystem::path> write(const Files& files) const {
    std::vector<std::filesystem::path> paths;
    for (const auto& [name, text] : files) paths.push_back(scratch.write(name, text));
    return paths;
  }

  /// Reads a cluster of one node and one pod, but for the files that are given.
  Snapshot read(Files files) {
    files.try_emplace("nodes.csv", "node,cpu,memory_gib\na,4,1\n");
    files.try_emplace("pods.csv", "pod,workload,node,cpu\nweb-1,web,a,1\n");
    warnings.clear();
    return read_csv_cluster(write(files), warnings);
  }

  Scratch scratch;
  std::vector<std::string> warnings;
};

}  // namespace stowage::testing
