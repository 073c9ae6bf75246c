#include "cluster/fingerprint.hpp"

#include <functional>
#include <set>

#include <gtest/gtest.h>

namespace stowage {
namespace {

Snapshot small_snapshot() {
  Snapshot snapshot;
  snapshot.nodes = {
      {.name = "a", .labels = {{"disk", "ssd"}}, .allocatable = {{"cpu", 4000}}, .price = 0.25}};
  snapshot.pods = {{.name = "shop/web", .node = "a", .requests = {{"cpu", 500}}, .priority = -1}};
  return snapshot;
}

// Plans carry fingerprints, so this value must hold in every release.
TEST(Fingerprint, StaysTheSameAcrossReleases) {
  EXPECT_EQ(fingerprint_of(small_snapshot()), "988451cfd0e13d8a");
}

TEST(Fingerprint, TellsEveryChangeApart) {
  const std::vector<std::function<void(Snapshot&)>> changes = {
      [](Snapshot&) {},
      [](Snapshot& s) { s.time = 1; },
      [](Snapshot& s) { s.nodes[0].price.reset(); },
      [](Snapshot& s) { s.nodes[0].price = 0; },
      [](Snapshot& s) { s.nodes[0].ready = false; },
      [](Snapshot& s) { s.nodes[0].zone = "x"; },
      [](Snapshot& s) { s.nodes[0].pool = "x"; },
      [](Snapshot& s) { s.nodes[0].labels = {{"disks", "sd"}}; },
      [](Snapshot& s) { s.pods[0].requests["cpu"] = 501; },
      [](Snapshot& s) { s.pods[0].constraints.affinity.emplace_back(); },
      [](Snapshot& s) { s.pods[0].constraints.affinity.push_back({.selector = Selector{}}); },
      [](Snapshot& s) { s.pods[0].constraints.anti_affinity.emplace_back(); },
      [](Snapshot& s) { s.forecast.workloads["web"]["cpu"] = {1}; },
      [](Snapshot& s) { s.forecast.pods["web"]["cpu"] = {1}; },
      [](Snapshot& s) { s.forecast.pods["web"]["cpu"].assign(100'000, 1); },
      [](Snapshot& s) {
        s.nodes[0].cordoned = true;  // Ahead of more than one block of bytes.
        s.forecast.pods["web"]["cpu"].assign(100'000, 1);
      },
  };
  std::set<std::string> seen;
  for (const auto& change : changes) {
    Snapshot snapshot = small_snapshot();
    change(snapshot);
    EXPECT_TRUE(seen.insert(fingerprint_of(snapshot)).second) << "change " << seen.size();
  }
}

}  // namespace
}  // namespace stowage
