#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "live/apply/autoscaler_marks.hpp"
#include "live/apply/cluster_cache.hpp"
#include "tests/live/rig/fixture.hpp"
#include "tests/live/rig/neighbours.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;

class Cache : public OnKubernetes {
 protected:
  static Connection connection(const std::string& account) {
    return {.kubeconfig = rig().kubeconfig_of(account)};
  }

  static void relabel(const std::string& path, int value) {
    rig().patch(path, {{"metadata", {{"labels", {{"turn", std::to_string(value)}}}}}});
  }
};

class CacheWith : public Cache, public ::testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Each, CacheWith, ::testing::Values("watches", "silent_watches", "no_right_to_watch"),
                         [](const auto& each) { return each.param; });

TEST_P(CacheWith, EveryReadingEqualsAFreshListing) {
  const FaultyProxy lagging(rig(), {"--calm", "--lag", "3600"});
  Connection route = connection(GetParam() == "no_right_to_watch" ? "stowage-snapshot" : "stowage-apply");
  if (GetParam() == "silent_watches") route.kubeconfig = lagging.reroute(route.kubeconfig);
  ClusterCache cache(route);
  std::mt19937 dice(1);
  for (int turn = 0; turn < 12; ++turn) {
    // A few changes are fetched one by one, and many by a whole listing.
    for (int change = 0; change < (turn % 3 == 0 ? 8 : 1); ++change) {
      const std::string name = fmt::format("node-{}", dice() % 6);
      if (!rig().has("/api/v1/nodes/" + name)) {
        rig().create(node_object(name));
      } else if (dice() % 3 == 0) {
        rig().remove("/api/v1/nodes/" + name);
      } else {
        relabel("/api/v1/nodes/" + name, turn);
      }
    }
    // Nothing else touches a pod that has a gate. Each has a namesake before long.
    Json pod = pod_object({fmt::format("pod-{}", turn % 3)});
    pod["spec"]["schedulingGates"] = {{{"name", "example.com/never"}}};
    rig().remove(pod_path(name_of(pod)));
    if (turn % 4 != 3) rig().create(pod);

    const Snapshot cached = cache.read().snapshot;
    EXPECT_TRUE(cached == ClusterCache(connection("stowage-snapshot")).read().snapshot) << "turn " << turn;
    EXPECT_EQ(cached.nodes.size(), rig().items("/api/v1/nodes").size());
    EXPECT_EQ(cached.pods.size(), rig().items(shop_pods).size());
  }
  const std::vector<Json> audit = rig().audit();
  EXPECT_EQ(std::ranges::any_of(audit, [](const Json& event) { return event.at("verb") == "watch"; }),
            GetParam() != "no_right_to_watch");
  for (const Json& event : audit) EXPECT_NE(event.value("/responseStatus/code"_json_pointer, 0), 403);
}

TEST_F(Cache, FetchesOnlyWhatHasChanged) {
  for (const char* name : {"a", "b", "c", "d"}) rig().create(node_object(name));
  ClusterCache cache(connection("stowage-apply"));
  cache.read();
  relabel("/api/v1/nodes/b", 1);
  EXPECT_EQ(cache.read().snapshot.nodes.at(1).labels.at("turn"), "1");
  const auto node_listings = [] {
    Words paths;
    for (const Json& event : rig().audit()) {
      if (event.at("verb") == "list" && text_at(event, "/objectRef/resource") == "nodes")
        paths.push_back(text_at(event, "/objectRef/name"));
    }
    return paths;
  };
  EXPECT_THAT(node_listings(), ElementsAre("", "", "b"));

  // Now that they are watched, the listing of versions is all that it takes, unless the watch is late.
  int turn = 1;
  EXPECT_TRUE(eventually([&] {
    relabel("/api/v1/nodes/c", ++turn);
    const std::size_t before = node_listings().size();
    EXPECT_EQ(cache.read().snapshot.nodes.at(2).labels.at("turn"), std::to_string(turn));
    return node_listings().size() == before + 1;
  }));
}

TEST_F(Cache, HidesOurMarksFromTheVerifierButNotFromAFile) {
  rig().create(node_object("a"));
  ClusterCache cache(connection("stowage-apply"), ClusterCache::Use::states_and_files);
  const Snapshot unmarked = cache.read().snapshot;
  const PatientApi api(cache.client(), Seconds(60), nullptr);
  mark_as_needed(api, "a");
  const LiveState marked = cache.read();
  EXPECT_THAT(marked.marked_nodes, ElementsAre("a"));
  EXPECT_TRUE(marked.snapshot.nodes == unmarked.nodes);

  const Scratch folder;
  SnapshotDraft draft;
  cache.add_to(draft);
  draft.write(folder.path() / "cluster.json");
  EXPECT_THAT(contents_of(folder.path() / "cluster.json"),
              ::testing::HasSubstr("karpenter.sh/do-not-disrupt"));

  remove_marks(api, "a");
  EXPECT_THAT(cache.read().marked_nodes, ElementsAre());
}

}  // namespace
}  // namespace stowage::testing
