#include <absl/strings/escaping.h>
#include <gmock/gmock.h>

#include "live/client/client.hpp"
#include "live/client/kubeconfig.hpp"
#include "tests/live/client_mock.hpp"

namespace stowage::testing {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

const std::string pem = "-----BEGIN CERTIFICATE-----";
const json local = {{"server", "https://127.0.0.1:1"}};

/// No test here sends a request, or sees the configuration of whoever runs it.
class Kubeconfig : public ::testing::Test {
 protected:
  Scratch home;
  ScopedVariable home_variable{"HOME", home.path()};
  ScopedVariable no_list{"KUBECONFIG", std::nullopt};
  ScopedVariable no_pod{"KUBERNETES_SERVICE_HOST", std::nullopt};

  std::string refusal_of(const std::string& text) const {
    return message_of<InputError>([&] { KubeClient({home.write("config", text)}); });
  }
};

TEST_F(Kubeconfig, ListsAreMergedAndTheFirstToGiveANameWinsWhole) {
  home.write("second/ca.pem", pem);
  const std::string first = home.write("first/config", R"(
current-context: one
users: [{name: u, user: {token: first}}]
contexts: [{name: one, context: {cluster: c, user: u}}]
)");
  const std::string second = home.write("second/config", R"(
current-context: two
users: [{name: u, user: {token: second, as: admin}}]
contexts: [{name: two, context: {cluster: c}}]
clusters: [{name: c, cluster: {server: "127.0.0.1:1", certificate-authority: ca.pem}}]
)");
  const ScopedVariable list("KUBECONFIG", first + "::" + first + ".absent:" + second);
  const ClusterAccess access = find_cluster_access({});
  EXPECT_EQ(access.context, "one");
  EXPECT_EQ(access.token.text, "first");
  EXPECT_TRUE(access.impersonation.empty());
  EXPECT_EQ(access.endpoint.url, "https://127.0.0.1:1");
  EXPECT_EQ(access.endpoint.authorities, pem);
  EXPECT_FALSE(find_cluster_access({.context = "two"}).token.given());
  EXPECT_EQ(find_cluster_access({second}).context, "two");
  EXPECT_THAT(message_of<InputError>([] { find_cluster_access({.context = "twoo"}); }), HasSubstr("\"two\""));
  EXPECT_THROW(find_cluster_access({first + ".absent"}), InputError);
}

TEST_F(Kubeconfig, FallsBackToTheHomeFolderAndThenToThePod) {
  EXPECT_THAT(message_of<InputError>([] { find_cluster_access({}); }), HasSubstr("no cluster is configured"));
  home.write("account/ca.crt", pem);
  const ScopedVariable host("KUBERNETES_SERVICE_HOST", "::1");
  const ScopedVariable port("KUBERNETES_SERVICE_PORT", "6443");
  const ClusterAccess in_pod = find_cluster_access({}, home.path() / "account");
  EXPECT_EQ(in_pod.endpoint.url, "https://[::1]:6443");
  EXPECT_EQ(in_pod.endpoint.authorities, pem);
  EXPECT_EQ(in_pod.token.file, home.path() / "account/token");
  home.write(".kube/config", kubeconfig_text({}, local));
  EXPECT_EQ(find_cluster_access({}).context, "mock");
}

TEST_F(Kubeconfig, APluginIsFoundFromItsKubeconfigAndYieldsToAToken) {
  json user = {{"exec", {{"command", "bin/login"}, {"apiVersion", "client.authentication.k8s.io/v1"}}}};
  EXPECT_EQ(find_cluster_access({home.write("config", kubeconfig_text(user, local))}).plugin->command,
            home.path() / "bin/login");
  user["token"] = "given";
  EXPECT_FALSE(find_cluster_access({home.write("config", kubeconfig_text(user, local))}).plugin);
}

TEST_F(Kubeconfig, MalformedTextIsNotQuoted) {
  for (const char* text : {"token: *SECRET", "SECRET: 1\nSECRET: 2", "token: \"SECRET", "SECRET",
                           "users: SECRET", "users:\n- name: u\n\ttoken: SECRET", "kind: SECRET",
                           "a: SECRET\xff", "[SECRET]", "a: SECRET\n---\nb: 1"}) {
    EXPECT_THAT(refusal_of(text), AllOf(HasSubstr("config: "), Not(HasSubstr("SECRET")))) << text;
  }
  EXPECT_THAT(refusal_of("a: 1\nb: *SECRET"), HasSubstr("line 2: is malformed YAML"));
}

TEST_F(Kubeconfig, Base64MayBeWrappedAndHaveAnyPadding) {
  const std::string bare = "LS0tLS1CRUdJTiBD\r\nRVJUSUZJQ0FURS0tLS0tCg";
  for (const char* padding : {"", "=", "==", "===\n"}) {
    json cluster = local;
    cluster["certificate-authority-data"] = bare + padding;
    const json config = {{"current-context", "x"},
                         {"contexts", {{{"name", "x"}, {"context", {{"cluster", "c"}}}}}},
                         {"clusters", {{{"name", "c"}, {"cluster", cluster}}}}};
    EXPECT_EQ(find_cluster_access({home.write("config", config.dump())}).endpoint.authorities, pem + "\n");
  }
}

TEST_F(Kubeconfig, BadFieldsAreNamedAndNotQuoted) {
  const std::string data = absl::Base64Escape(pem + "SECRET");
  const std::vector<std::tuple<json, json, std::string>> cases = {
      {{{"token", {"SECRET"}}}, {}, "users[0].user.token: must be text"},
      {"SECRET", {}, "users[0].user: must be a mapping"},
      {{{"tokenFile", "SECRET"}}, {}, "tokenFile: names a file that does not exist"},
      {{{"client-key-data", "SECRET!"}}, {}, "client-key-data: must be PEM"},
      {{{"client-key-data", data}}, {}, "needs both"},
      {{{"client-key-data", data}, {"client-key", "SECRET"}}, {}, "cannot be given with client-key"},
      {{{"password", "SECRET"}}, {}, "password: is not supported"},
      {{{"auth-provider", {{"name", "SECRET"}}}}, {}, "auth-provider: is not supported"},
      {{{"as-groups", {"SECRET"}}}, {}, "as: is needed"},
      {{{"exec", {{"command", "x"}, {"apiVersion", "SECRET"}}}}, {}, "exec.apiVersion: must be"},
      {{}, {{"insecure-skip-tls-verify", true}}, "always verifies TLS"},
      {{}, {{"server", "https://me:SECRET@127.0.0.1:1"}}, "must not hold a user or a password"},
      {{}, {{"server", "https://127.0.0.1:1/?token=SECRET"}}, "with no query"},
      {{}, {{"proxy-url", "ftp://me:SECRET@127.0.0.1:1"}}, "its proxy must be"},
      {{{"token", "SECRET"}}, {{"server", "http://cluster.invalid"}}, "is plain http"},
      {{{"token", "SECRET"}}, {{"server", "http://127.0.0.1.invalid"}}, "is plain http"},
      {{{"token", "SECRET"}},
       {{"server", "http://127.0.0.1:1"}, {"proxy-url", "http://127.0.0.1:2"}},
       "is plain http"}};
  for (const auto& [user, changes, expected] : cases) {
    json cluster = local;
    if (changes.is_object()) cluster.update(changes);
    EXPECT_THAT(refusal_of(kubeconfig_text(user, cluster)),
                AllOf(HasSubstr(expected), Not(HasSubstr("SECRET"))));
  }
}

}  // namespace
}  // namespace stowage::testing
