#include "cluster/selector.hpp"

#include <gtest/gtest.h>

namespace stowage {
namespace {

using enum Requirement::Operator;

TEST(Requirement, FollowsKubernetesForEachOperator) {
  const Labels labels = {{"tier", "web"}, {"cores", "16"}};
  const std::vector<std::pair<Requirement, bool>> table = {
      {{"tier", in, {"db", "web"}}, true}, {{"absent", in, {""}}, false},
      {{"tier", not_in, {"web"}}, false},  {{"absent", not_in, {"web"}}, true},
      {{"tier", exists, {}}, true},        {{"tier", does_not_exist, {}}, false},
      {{"cores", greater, {"4"}}, true},   {{"cores", less, {"16"}}, false},
      {{"tier", greater, {"4"}}, false},   {{"absent", less, {"4"}}, false}};
  for (const auto& [requirement, holds] : table) {
    EXPECT_EQ(requirement.holds(labels), holds) << requirement.key << " " << static_cast<int>(requirement.op);
  }
}

TEST(NodeAffinity, AnEmptyTermMatchesNothingAndFieldsSeeTheName) {
  EXPECT_FALSE(NodeAffinity{{NodeTerm{}}}.matches("a", {}));
  const NodeAffinity named{{NodeTerm{}, NodeTerm{{}, Selector::equal_to({{"metadata.name", "a"}})}}};
  EXPECT_TRUE(named.matches("a", {}));
  EXPECT_FALSE(named.matches("b", {}));
}

}  // namespace
}  // namespace stowage
