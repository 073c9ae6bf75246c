#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "tests/service/operate/operating.hpp"

namespace stowage::testing {
namespace {

class Chart : public Operating {
 protected:
  static constexpr const char* own_objects = "/api/v1/namespaces/stowage/";

  static bool may(const Words& question) {
    Words words{"auth", "can-i", "--as", "system:serviceaccount:stowage:stowage-operate"};
    words.insert(words.end(), question.begin(), question.end());
    return rig().kubectl(words).status == 0;
  }

  static Json secret() { return rig().get(fmt::format("{}secrets/stowage-operate", own_objects)).at("data"); }

  /// Does what a kubelet would with the pod's arguments and volumes, but on loopback.
  std::unique_ptr<Replica> run_pod(const Json& pod) const {
    const Json inputs = rig().get(fmt::format("{}configmaps/stowage-inputs", own_objects)).at("data");
    for (const auto& [key, text] : inputs.items()) scratch.write(key, text.get<std::string>());
    const Json tokens = secret();
    for (const auto& [key, encoded] : tokens.items()) {
      std::string text;
      EXPECT_TRUE(absl::Base64Unescape(encoded.get<std::string>(), &text));
      scratch.write(key, text);
    }
    const std::string folder = "=" + scratch.path().string() + "/";
    Words arguments;
    for (const std::string argument : pod.at("spec").at("containers").at(0).at("args")) {
      arguments.push_back(absl::StrReplaceAll(argument, {{"=/inputs/", folder},
                                                         {"=/tokens/", folder},
                                                         {"=/data/", folder + name_of(pod)},
                                                         {"0.0.0.0:7070", "127.0.0.1:0"}}));
    }
    arguments.insert(arguments.end(), {"--kubeconfig", rig().kubeconfig_of("stowage-operate")});
    auto replica =
        std::make_unique<Replica>(Words{"POD_NAMESPACE=stowage", "POD_NAME=" + name_of(pod)}, arguments);
    replica->token_file = file("operator");
    return replica;
  }
};

TEST_F(Chart, PassesTheLinterInEachModeAndRefusesWhatCannotWork) {
  const auto with = [](const char* command, const std::string& values) {
    return helm({command, source_path("deploy/chart"), "--set", values,
                 command == std::string("lint") ? "--strict" : "--debug"});
  };
  for (const char* values :
       {"mode=advise,monitoring.rules=true,monitoring.serviceMonitor=true",
        "mode=approve,existingClaim=history", "mode=apply,provider=cluster-api,schedule=@daily"})
    EXPECT_EQ(with("lint", values).status, 0) << with("lint", values).out;
  for (const char* values :
       {"mode=aply", "mod=apply", "mode=approve,schedule=@daily", "existingClaim=history,replicas=2"})
    EXPECT_NE(with("template", values).status, 0) << values;
}

TEST_F(Chart, GivesEachModeOnlyItsRightsAndKeepsItsTokens) {
  install({"provider=karpenter"}, true);
  const Json tokens = secret();
  EXPECT_TRUE(eventually([] { return may({"watch", "pods", "-A"}); }));
  EXPECT_THAT(rig().get("/apis/rbac.authorization.k8s.io/v1/clusterroles/stowage-operate").at("rules").dump(),
              ::testing::Not(::testing::ContainsRegex("create|update|patch|delete|secrets|configmaps")));
  EXPECT_FALSE(may({"create", "leases", "-n", "stowage"}));

  install({"mode=apply"}, true);
  EXPECT_TRUE(eventually([] { return may({"patch", "configmaps/stowage-operate", "-n", "stowage"}); }));
  for (const Words& question :
       {Words{"get", "secrets", "-n", "stowage"},
        Words{"patch", "configmaps/stowage-inputs", "-n", "stowage"}, Words{"delete", "nodes"},
        Words{"delete", "pods", "-n", "shop"}, Words{"patch", "namespaces"}})
    EXPECT_FALSE(may(question)) << question[1];
  EXPECT_EQ(secret(), tokens);
}

TEST_F(Chart, ItsPodsPassPodSecurityElectALeaderAndTheLeaderNeverMovesItself) {
  set_sparse_scene();
  install({"mode=apply", "config.survive=none", "windows={Mon-Sun}", "timeZone=Europe/Berlin"}, true);
  const std::string pods_path = fmt::format("{}pods", own_objects);
  ASSERT_TRUE(eventually([&] { return std::ranges::count_if(rig().items(pods_path), is_serving) == 2; }));
  const Json own = rig().items(pods_path).at(0);
  const auto leader = run_pod(own);
  leader->await("applied: it releases");
  EXPECT_THAT(cordoned_nodes(),
              ::testing::AllOf(::testing::SizeIs(2),
                               ::testing::Not(::testing::Contains(text_at(own, "/spec/nodeName")))));
  EXPECT_THAT(evictions(), ::testing::Not(::testing::Contains(text_at(own, "/metadata/uid"))));
  const auto other = run_pod(rig().items(pods_path + "?labelSelector=!stowage/leader").at(0));
  other->await("Standing by");

  const std::string slices = "/apis/discovery.k8s.io/v1/namespaces/stowage/endpointslices";
  ASSERT_THAT(rig().items(slices).at(0).at("endpoints"), ::testing::SizeIs(1));
  EXPECT_EQ(text_at(rig().items(slices).at(0), "/endpoints/0/targetRef/name"), name_of(own));
  const std::string metrics =
      Process({"curl", "--noproxy", "*", "-H", "Authorization: Bearer " + contents_of(file("client")),
               leader->url() + "/metrics"})
          .wait()
          .out;
  const std::string rules = contents_of(source_path("deploy/chart/alerts.yaml"));
  for (std::size_t at = 0; (at = rules.find("stowage_loop", at + 1)) != std::string::npos;)
    EXPECT_THAT(metrics,
                ::testing::HasSubstr("# TYPE " + rules.substr(at, rules.find_first_of(" )", at) - at) + " "));
}

}  // namespace
}  // namespace stowage::testing
