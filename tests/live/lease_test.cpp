#include "live/lease.hpp"

#include <future>

#include <gmock/gmock.h>

#include "tests/live/rig/fixture.hpp"

namespace stowage::testing {
namespace {

class Leases : public OnKubernetes {
 protected:
  void SetUp() override {
    OnKubernetes::SetUp();
    if (!IsSkipped() && !HasFailure()) client.emplace(Connection{rig().kubeconfig_of("stowage-apply")});
  }

  static std::string holder() { return text_at(rig().get(lease_path), "/spec/holderIdentity"); }

  std::optional<KubeClient> client;
};

TEST_F(Leases, PassesTheBookmarkOnUntilRemoved) {
  Lease first(*client, "stowage");
  EXPECT_TRUE(first.fresh());
  EXPECT_FALSE(first.legacy().died || first.legacy().bookmark);
  first.record({"abc", 3, false});
  first.let_go();
  EXPECT_FALSE(first.fresh());

  Lease second(*client, "stowage");
  EXPECT_FALSE(second.legacy().died);
  ASSERT_TRUE(second.legacy().bookmark);
  EXPECT_EQ(second.legacy().bookmark->plan, "abc");
  EXPECT_EQ(second.legacy().bookmark->wave, 3);
  EXPECT_FALSE(second.legacy().bookmark->steered);
  second.let_go(true);

  Lease third(*client, "stowage");
  EXPECT_TRUE(third.legacy().died);
  third.remove();
  third.remove();
  EXPECT_FALSE(rig().has(lease_path));
}

TEST_F(Leases, OneOfSeveralContendersWinsAndTheRestAreToldWho) {
  std::array<std::future<std::unique_ptr<Lease>>, 4> contenders;
  for (auto& each : contenders)
    each = std::async(std::launch::async, [&] { return std::make_unique<Lease>(*client, "stowage"); });
  std::vector<std::unique_ptr<Lease>> winners;
  for (auto& each : contenders) {
    try {
      winners.push_back(each.get());
    } catch (const ApiError& error) {
      EXPECT_EQ(error.status(), 409);
      EXPECT_THAT(error.what(), ::testing::HasSubstr(holder()));
    }
  }
  EXPECT_EQ(winners.size(), 1);
}

TEST_F(Leases, ADeadHolderIsReplacedWhateverItsClockSaid) {
  Lease(*client, "stowage").record({"abc", 1});
  rig().patch(lease_path, {{"spec", {{"renewTime", "2999-01-01T00:00:00.000000Z"}}}});
  const Lease next(*client, "stowage");
  EXPECT_TRUE(next.legacy().died);
  EXPECT_EQ(next.legacy().bookmark.value().wave, 1);
}

TEST_F(Leases, OneThatWasTakenIsLeftToItsNewHolder) {
  Lease lease(*client, "stowage");
  rig().patch(lease_path, {{"spec", {{"holderIdentity", "another"}}}});
  EXPECT_TRUE(eventually([&] { return lease.lost(); }));
  EXPECT_FALSE(lease.fresh());
  EXPECT_THROW(lease.record({"abc"}), ApiError);
  lease.remove();
  lease.let_go();
  EXPECT_EQ(holder(), "another");
}

TEST_F(Leases, OneThatWasDeletedIsNotMadeAgain) {
  Lease lease(*client, "stowage");
  rig().remove(lease_path);
  EXPECT_THROW(lease.record({"abc"}), ApiError);
  EXPECT_TRUE(lease.lost());
  EXPECT_FALSE(rig().has(lease_path));
}

TEST_F(Leases, OutlastsAnOutageAndAnEditByAnother) {
  Lease lease(*client, "stowage");
  rig().stop_api();
  EXPECT_TRUE(eventually([&] { return !lease.fresh(); }));
  rig().start_api();
  rig().patch(lease_path, {{"metadata", {{"labels", {{"team", "shop"}}}}}});
  EXPECT_TRUE(eventually([&] { return lease.fresh(); }));
  lease.record({"abc"});
  EXPECT_EQ(text_at(rig().get(lease_path), "/metadata/labels/team"), "shop");
}

TEST_F(Leases, MakesItsNamespace) {
  const KubeClient admin({rig().admin_kubeconfig()});
  const Lease lease(admin, "elsewhere");
  EXPECT_TRUE(rig().has("/apis/coordination.k8s.io/v1/namespaces/elsewhere/leases/stowage-apply"));
}

}  // namespace
}  // namespace stowage::testing
