#include <gmock/gmock.h>

#include "cluster/input_error.hpp"
#include "live/client/client.hpp"
#include "tests/live/client_mock.hpp"
#include "tests/support/process.hpp"

namespace stowage::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

const std::string preference = "apiVersion: kubectl.config.k8s.io/v1beta1\nkind: Preference\n";
const std::string deny_all = preference + "credentialPluginPolicy: DenyAll\n";

std::string allowing(const std::string& entries) {
  return preference + "credentialPluginPolicy: Allowlist\ncredentialPluginAllowlist: [" + entries + "]\n";
}

class Kuberc : public ::testing::Test {
 protected:
  /// A plugin that gives its own path as the token.
  std::string plugin_at(const std::string& name) const {
    const std::filesystem::path file = home.write(name, R"(#!/bin/sh
echo '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"'"$0"'"}}')");
    std::filesystem::permissions(file, std::filesystem::perms::owner_all);
    return file;
  }

  /// The path of the plugin that ran, or why none did.
  std::string outcome(const std::string& kuberc, const std::string& command = "login") const {
    home.write(".kube/kuberc", kuberc);
    try {
      KubeClient(api.connection(
                     {{"exec", {{"apiVersion", "client.authentication.k8s.io/v1"}, {"command", command}}}}))
          .send({.path = "/api"});
    } catch (const InputError& error) {
      return error.what();
    }
    return api.requests().back().headers.at("Authorization").substr(std::string("Bearer ").size());
  }

  Scratch home;
  std::string usual = plugin_at("bin/login");
  std::string other = plugin_at("other/login");
  MockServer api{in_turn({{}})};
  ScopedVariable home_variable{"HOME", home.path()};
  ScopedVariable path_variable{"PATH", home.path() / "bin"};
  ScopedVariable kuberc_variable{"KUBERC", std::nullopt};
  ScopedVariable gate_variable{"KUBECTL_KUBERC", std::nullopt};
};

TEST_F(Kuberc, WithoutAPolicyAnyPluginRuns) {
  for (const std::string& text : {std::string(), preference, preference + "credentialPluginPolicy: AllowAll",
                                  preference + "aliases: [{name: g, command: get}]"}) {
    EXPECT_EQ(outcome(text), usual) << text;
  }
}

TEST_F(Kuberc, AnEntryAllowsTheProgramThatItLeadsTo) {
  for (const std::string& entry : Words{"{command: login}", "{name: login}", "{command: " + usual + "}"}) {
    EXPECT_EQ(outcome(allowing("{command: else}, " + entry)), usual) << entry;
    EXPECT_EQ(outcome(allowing(entry), usual), usual) << entry;
    EXPECT_THAT(outcome(allowing(entry), other), HasSubstr("does not allow the credential plugin " + other));
  }
  EXPECT_EQ(outcome(allowing("{command: " + other + "}"), home.path() / "bin/../other/login"), other);
  EXPECT_THAT(outcome(allowing("{command: " + other + "}")), HasSubstr("login, which is " + usual));
  EXPECT_THAT(outcome(allowing("{command: absent}"), "absent"), HasSubstr("was not found"));
  EXPECT_THAT(outcome(allowing("{command: login}"), "login --key SECRET"), Not(HasSubstr("SECRET")));
}

TEST_F(Kuberc, APolicyThatForbidsOrIsUnclearRunsNothing) {
  for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
           {deny_all, "is DenyAll, which forbids the credential plugin login"},
           {"apiVersion: kubectl.config.k8s.io/v9\nkind: Preference\n---\n" + deny_all, "is DenyAll"},
           {"credentialPluginPolicy: DenyAll", "but no Preference"},
           {preference + "credentialPluginPolicy: denyall", "must be AllowAll, DenyAll or Allowlist"},
           {preference + "credentialPluginPolicy: Allowlist", "must list a command"},
           {preference + "credentialPluginAllowlist: [{command: login}]", "to be Allowlist"},
           {preference + "CredentialPluginsPolicy: DenyAll", "must be spelt"},
           {allowing(""), "must list a command"},
           {allowing("{command: login}, {}"), "[1].command: is missing"},
           {allowing("{command: login, name: else}"), "that differ"},
           {allowing("{command: ./login}"), "needless dots"},
           {deny_all + "\t[", "malformed YAML"}}) {
    EXPECT_THAT(outcome(text), HasSubstr(expected)) << text;
  }
  EXPECT_TRUE(api.requests().empty());
  EXPECT_EQ(KubeClient(api.connection({{"token", "t"}})).send({.path = "/api"}).status, 200);
}

TEST_F(Kuberc, TheEnvironmentPicksTheFileOrTurnsItOff) {
  const auto with = [&](const char* name, const std::string& value, const std::string& usual_text) {
    const ScopedVariable variable(name, value);
    return outcome(usual_text);
  };
  EXPECT_EQ(with("KUBERC", "off", deny_all), usual);
  EXPECT_EQ(with("KUBECTL_KUBERC", "false", deny_all), usual);
  EXPECT_EQ(with("KUBERC", home.write("lenient", preference), deny_all), usual);
  EXPECT_THAT(with("KUBERC", home.write("strict", deny_all), preference), HasSubstr("is DenyAll"));
  EXPECT_THAT(with("KUBERC", home.path() / "absent", preference), HasSubstr("absent: cannot be read"));
}

}  // namespace
}  // namespace stowage::testing
