#include "statistics/forecast/lineage.hpp"

#include <gtest/gtest.h>

#include "tests/statistics/measured.hpp"

namespace stowage::testing {
namespace {

using Kind = Lineage::Match::Kind;

const std::string long_name(52, 'a');

std::string found(const std::string& name, Subject::Kind kind = Subject::Kind::any,
                  const std::string& workload = {}) {
  Snapshot snapshot = machines(1, 8, 0, 0);
  snapshot.pods = {
      owned("web-5d9f8b7c64-x2x2x", "ReplicaSet/web-5d9f8b7c64", Controller::replica_set),
      owned("web-api-66b7c8d9f4-bcdfg", "ReplicaSet/web-api-66b7c8d9f4", Controller::replica_set),
      owned(long_name + "-5d9f8bcdfg", "ReplicaSet/" + long_name + "-5d9f8b7c64", Controller::replica_set),
      owned("db-0", "StatefulSet/db", Controller::stateful_set),
      owned("backup-29000000-zzzzz", "Job/backup-29000000", Controller::job),
      {.name = "test/db-0", .space = "test"}};
  const Lineage lineage(snapshot);
  const auto [what, index] = lineage.find({kind, name, workload});
  if (what == Kind::pod) return "pod " + snapshot.pods[index].name;
  if (what == Kind::node) return "node " + snapshot.nodes[index].name;
  if (what == Kind::family || what == Kind::former_pod) return lineage.families()[index].name;
  return what == Kind::none ? "none" : "ambiguous";
}

TEST(Lineage, GivesAReplacedPodToItsWorkload) {
  EXPECT_EQ(found("shop/web-5d9f8b7c64-qqqqq"), "shop/Deployment/web");
  EXPECT_EQ(found("shop/web-7777777777-qqqqq"), "shop/Deployment/web");
  EXPECT_EQ(found("shop/web-api-7777777777-qqqqq"), "shop/Deployment/web-api");
  EXPECT_EQ(found("shop/" + long_name + "-77777qqqqq"), "shop/Deployment/" + long_name);
  EXPECT_EQ(found("shop/db-7"), "shop/StatefulSet/db");
  EXPECT_EQ(found("shop/backup-28999940-qqqqq"), "shop/CronJob/backup");
  EXPECT_EQ(found("shop/odd", Subject::Kind::pod, "shop/db"), "shop/StatefulSet/db");
}

TEST(Lineage, GivesAStrangerToNone) {
  for (const char* name : {"shop/web-cache-qqqqq", "shop/web-cache-7777777777-qqqqq", "shop/db-proxy",
                           "shop/db-v2", "other/web-5d9f8b7c64-qqqqq", "", "-", "/"}) {
    EXPECT_EQ(found(name), "none") << name;
  }
}

TEST(Lineage, MatchesANameInEitherUnicodeForm) {
  const Lineage lineage(Snapshot{.pods = {{.name = "cafe\u0301"}, {.name = "th\u00e9"}}});
  EXPECT_EQ(lineage.find({.name = "caf\u00e9"}), (Lineage::Match{Kind::pod, 0}));
  EXPECT_EQ(lineage.find({.name = "the\u0301"}), (Lineage::Match{Kind::pod, 1}));
}

TEST(Lineage, TakesAShortNameOnlyWhenItFitsOneThing) {
  EXPECT_EQ(found("WEB-5d9f8b7c64-x2x2x"), "pod shop/web-5d9f8b7c64-x2x2x");
  EXPECT_EQ(found("web"), "shop/Deployment/web");
  EXPECT_EQ(found("Deployment/web"), "shop/Deployment/web");
  EXPECT_EQ(found("db-0"), "ambiguous");
  EXPECT_EQ(found("n0.example.org:9100", Subject::Kind::node), "node n0");
}

}  // namespace
}  // namespace stowage::testing
