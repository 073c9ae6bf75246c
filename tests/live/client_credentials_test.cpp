#include <absl/strings/escaping.h>
#include <gmock/gmock.h>

#include "live/client/client.hpp"
#include "live/client/exec_plugin.hpp"
#include "tests/live/client_mock.hpp"

namespace stowage::testing {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

const std::string credential_api = "client.authentication.k8s.io/v1";

int status_with(const Connection& connection) { return KubeClient(connection).send({.path = "/api"}).status; }

MockServer::Answer accepting(const std::string& token) {
  return [token](MockRequest& request) {
    return MockReply{request.headers["Authorization"] == "Bearer " + token ? 200 : 401};
  };
}

std::string credential(const json& status) {
  return json{{"apiVersion", credential_api}, {"kind", "ExecCredential"}, {"status", status}}.dump();
}

/// A user whose plugin prints token-1, token-2 and so on, and notes what it was given in `folder`.
json counting_user(const Scratch& folder, const std::string& expiry) {
  const std::string script =
      R"(cd "$FOLDER"; printf '%s\n' "$1" >>runs; printf %s "$KUBERNETES_EXEC_INFO" >info
                                printf "$REPLY" $(wc -l <runs))";
  const std::string reply = credential({{"token", "token-%d"}, {"expirationTimestamp", expiry}});
  return {{"exec",
           {{"apiVersion", credential_api},
            {"command", "sh"},
            {"args", {"-c", script, "sh", "$HOME; a b"}},
            {"env", {{{"name", "FOLDER"}, {"value", folder.path()}}, {{"name", "REPLY"}, {"value", reply}}}},
            {"interactiveMode", "Never"},
            {"provideClusterInfo", true}}}};
}

TEST(ClientTls, TrustsOnlyTheGivenAuthorityAndName) {
  const MockCertificate own("DNS:api.invalid");
  const MockCertificate other("DNS:api.invalid");
  const MockServer server(in_turn({{}}), &own);
  for (const json& cluster :
       {json{{"tls-server-name", "api.invalid"}}, json{{"certificate-authority", own.file}},
        json{{"tls-server-name", "api.invalid"}, {"certificate-authority", other.file}}}) {
    EXPECT_THAT(message_of<ApiError>([&] { status_with(server.connection({{"token", "SECRET"}}, cluster)); }),
                AllOf(HasSubstr("is not trusted"), Not(HasSubstr("SECRET"))));
  }
  EXPECT_TRUE(server.requests().empty());
  const json cluster = {{"tls-server-name", "api.invalid"},
                        {"certificate-authority-data", absl::Base64Escape(contents_of(own.file))}};
  EXPECT_EQ(status_with(server.connection({}, cluster)), 200);
  EXPECT_EQ("https://" + server.requests().at(0).headers["Host"], server.url());
}

TEST(ClientTls, PresentsACertificateFromAFileFromDataOrFromAPlugin) {
  const MockCertificate own;
  const MockCertificate mine("DNS:me.invalid");
  const MockServer server(in_turn({{}}), &own, &mine);
  const json cluster = {{"certificate-authority", own.file}};
  const std::string certificate = contents_of(mine.file);
  const std::string key = contents_of(mine.key_file);
  const std::string output = credential({{"clientCertificateData", certificate}, {"clientKeyData", key}});
  for (const json& user :
       {json{{"client-certificate", mine.file}, {"client-key", mine.key_file}},
        json{{"client-certificate-data", absl::Base64Escape(certificate)},
             {"client-key-data", absl::Base64Escape(key)}},
        json{{"exec", {{"apiVersion", credential_api}, {"command", "printf"}, {"args", {"%s", output}}}}}}) {
    EXPECT_EQ(status_with(server.connection(user, cluster)), 200);
  }
  EXPECT_THROW(status_with(server.connection({}, cluster)), ApiError);
}

TEST(ClientToken, IsReadAgainWhenItIsRefused) {
  const Scratch folder;
  const MockServer server(accepting("new"));
  const KubeClient client(server.connection({{"tokenFile", folder.write("token", "old\n")}}));
  EXPECT_EQ(client.send({.path = "/api"}).status, 401);
  EXPECT_EQ(server.requests().size(), 1);
  folder.write("token", "new\n");
  EXPECT_EQ(client.send({.path = "/api"}).status, 200);
}

TEST(ClientToken, IsNotRedirectedOrEchoedAndAddsNoHeader) {
  const MockServer elsewhere(in_turn({{}}));
  const MockServer server(
      in_turn({{302, "", {{"Location", elsewhere.url()}}}, {400, "bad: Bearer SECRET-TOKEN"}}));
  const auto attempt = [&](const std::string& token) {
    return message_of<std::exception>(
        [&] { KubeClient(server.connection({{"token", token}})).send({.path = "/api"}).json(); });
  };
  EXPECT_THAT(attempt("SECRET-TOKEN"), HasSubstr("follows no redirect"));
  EXPECT_TRUE(elsewhere.requests().empty());
  EXPECT_EQ(attempt("SECRET-TOKEN"), "GET /api: bad: Bearer ************ (HTTP 400)");
  EXPECT_THAT(attempt("SECRET\r\nMore: 1"), AllOf(HasSubstr("control character"), Not(HasSubstr("SECRET"))));
}

TEST(ClientPlugin, RunsOnceWithItsWordsAsTheyAreAndAgainAfterA401) {
  const Scratch folder;
  const MockServer server(accepting("token-2"));
  const json extension = {{"name", "client.authentication.k8s.io/exec"}, {"extension", {{"audience", 7}}}};
  const KubeClient client(server.connection(counting_user(folder, "2999-01-01T00:00:00Z"),
                                            {{"extensions", json::array({extension})}}));
  for (int i = 0; i < 3; ++i) EXPECT_EQ(client.send({.path = "/api"}).status, 200);
  EXPECT_EQ(contents_of(folder.path() / "runs"), "$HOME; a b\n$HOME; a b\n");
  const json spec = {{"interactive", false},
                     {"cluster", {{"server", server.url()}, {"config", {{"audience", 7}}}}}};
  EXPECT_EQ(json::parse(contents_of(folder.path() / "info"))["spec"], spec);
}

TEST(ClientPlugin, RunsAgainOnceItsTokenHasExpired) {
  const Scratch folder;
  const MockServer server(in_turn({{}}));
  const KubeClient client(server.connection(counting_user(folder, "2001-01-01T00:00:00Z")));
  client.send({.path = "/api"});
  client.send({.path = "/api"});
  EXPECT_EQ(server.requests().at(1).headers["Authorization"], "Bearer token-2");
}

TEST(ClientPlugin, FailuresAreExplainedWithoutItsOutput) {
  const std::vector<std::pair<ExecPlugin, std::string>> cases = {
      {{.command = "no-such-plugin SECRET", .install_hint = "Install it"},
       "No such file or directory. Install it"},
      {{"sh", {"-c", "echo SECRET; exit 3"}}, "sh exited with status 3"},
      {{"echo", {"{\"token\": SECRET"}}, "is not an ExecCredential"},
      {{"echo", {credential({{"token", "SECRET"}})}}, "apiVersion: must be"},
      {{"printf", {"%s", credential({{"clientKeyData", "SECRET"}})}, {}, credential_api}, "needs a token"},
      {{"yes", {"SECRET"}}, "printed more than 1 MiB"},
      {{.command = "true", .may_ask = false, .must_ask = true}, "is not a terminal"},
      {{.command = "sleep",
        .arguments = {"600"},
        .may_ask = false,
        .time_limit = std::chrono::milliseconds(50)},
       "did not end within 0.05 s"}};
  for (const auto& each : cases) {
    EXPECT_THAT(message_of<std::exception>([&] { run_exec_plugin(each.first); }),
                AllOf(HasSubstr(each.second), Not(HasSubstr("SECRET"))));
  }
}

}  // namespace
}  // namespace stowage::testing
