#include <gmock/gmock.h>

#include "tests/live/rig/fixture.hpp"

namespace stowage::testing {
namespace {

class Deploy : public OnKubernetes {
 protected:
  static bool may(const std::string& account, Words question) {
    question.insert(question.begin(), {"auth", "can-i", "--as", "system:serviceaccount:stowage:" + account});
    const Finished answer = rig().kubectl(question);
    EXPECT_THAT(answer.out, ::testing::AnyOf("yes\n", ::testing::StartsWith("no"))) << answer.err;
    return answer.status == 0;
  }
};

TEST_F(Deploy, EveryManifestPassesTheServerAndPodSecurity) {
  Words arguments{"apply", "--dry-run=server", "--validate=strict", "--warnings-as-errors"};
  for (const auto& entry : std::filesystem::directory_iterator(source_path("deploy"))) {
    if (entry.path().extension() == ".yaml" && entry.path().stem() != "kustomization")
      arguments.insert(arguments.end(), {"-f", entry.path()});
  }
  const Finished run = rig().kubectl(arguments);
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, ::testing::HasSubstr("cronjob.batch/stowage-snapshot"));
  EXPECT_THAT(run.out, ::testing::HasSubstr("job.batch/stowage-apply"));
}

TEST_F(Deploy, SnapshotOnlyReads) {
  EXPECT_TRUE(may("stowage-snapshot", {"list", "pods", "-A"}));
  EXPECT_FALSE(may("stowage-snapshot", {"list", "secrets", "-A"}));
  EXPECT_FALSE(may("stowage-snapshot", {"patch", "nodes"}));
  EXPECT_FALSE(may("stowage-snapshot", {"create", "pods", "--subresource=eviction", "-n", "shop"}));
}

TEST_F(Deploy, ApplyIsHeldToItsOwnObjects) {
  EXPECT_TRUE(may("stowage-apply", {"create", "mutatingwebhookconfigurations/stowage-steering"}));
  EXPECT_FALSE(may("stowage-apply", {"create", "mutatingwebhookconfigurations"}));
  EXPECT_FALSE(may("stowage-apply", {"delete", "mutatingwebhookconfigurations/another"}));
  EXPECT_FALSE(may("stowage-apply", {"update", "leases/stowage-apply", "-n", "kube-system"}));
  EXPECT_FALSE(may("stowage-apply", {"delete", "nodes"}));
}

TEST_F(Deploy, BuyingAndRemovingNodesAreOptional) {
  const auto may_delete_claims = [] {
    const Json review = Json::parse(R"({"spec": {"user": "system:serviceaccount:stowage:stowage-apply",
      "resourceAttributes": {"verb": "delete", "group": "karpenter.sh", "resource": "nodeclaims"}}})");
    const RigReply reply =
        rig().request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review);
    return Json::parse(reply.body).at("status").at("allowed") == true;
  };
  EXPECT_FALSE(may_delete_claims());
  rig().deploy("rbac-nodes.yaml");
  EXPECT_TRUE(eventually(may_delete_claims));
  EXPECT_FALSE(may("stowage-apply", {"delete", "nodes"}));
}

TEST_F(Deploy, DeletingAndCreatingPodsAreOptional) {
  EXPECT_FALSE(may("stowage-apply", {"delete", "pods", "-n", "shop"}));
  EXPECT_FALSE(may("stowage-apply", {"create", "pods", "-n", "shop"}));
  rig().deploy("rbac-force-cleanup.yaml");
  rig().deploy("rbac-create-work.yaml");
  EXPECT_TRUE(eventually([] { return may("stowage-apply", {"delete", "pods", "-n", "shop"}); }));
  EXPECT_TRUE(eventually([] { return may("stowage-apply", {"create", "pods", "-n", "shop"}); }));
}

}  // namespace
}  // namespace stowage::testing
