#include <vector>

#include <gtest/gtest.h>

#include "formats/snapshot_reader.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

Snapshot shared_snapshot(std::string_view name) {
  return read_snapshot(std::vector{testing::shared_path("data") / name}).snapshot;
}

TEST(RealDumps, AllLoad) {
  SKIP_WITHOUT_SHARED();
  struct Case {
    std::string_view name;
    std::size_t nodes;
    std::size_t pods;
  };
  const std::vector<Case> cases = {{"kubernetes/shop.json.gz", 40, 542},
                                   {"kubernetes/openb.json.gz", 1523, 4892},
                                   {"dumps/eks-1.21", 2, 11},
                                   {"dumps/kurl-1.23", 3, 57},
                                   {"dumps/minikube-1.35", 1, 19},
                                   {"dumps/single-objects", 7, 2},
                                   {"dumps/sonobuoy-kind", 1, 16}};
  for (const auto& [name, nodes, pods] : cases) {
    const Snapshot snapshot = shared_snapshot(name);
    EXPECT_EQ(snapshot.nodes.size(), nodes) << name;
    EXPECT_EQ(snapshot.pods.size(), pods) << name;
  }
}

TEST(RealDumps, YamlGivesWhatJsonGives) {
  SKIP_WITHOUT_SHARED();
  EXPECT_TRUE(shared_snapshot("kubernetes/shop.yaml.gz") == shared_snapshot("kubernetes/shop.json.gz"));
}

}  // namespace
}  // namespace stowage
