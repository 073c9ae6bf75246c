// What only hosted servers do, on a mock.

#include <array>
#include <atomic>

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include "base/text.hpp"
#include "live/snapshot/prometheus.hpp"
#include "tests/live/prometheus_fixture.hpp"

namespace stowage::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

/// One sample, at the query's start. `more` are further members of the reply.
MockReply one_sample(MockRequest& request, const std::string& more = R"("status":"success")") {
  return {200, fmt::format(R"({{{},"data":{{"resultType":"matrix","result":[{{"metric":)"
                           R"({{"namespace":"shop","pod":"web"}},"values":[[{},"1"]]}}]}}}})",
                           more, request.parameters["start"])};
}

std::string hex_of(const std::string& bytes) {
  std::string text;
  for (const unsigned char byte : bytes) text += fmt::format("{:02x}", byte);
  return text;
}

std::string sha256_of(const std::string& text) {
  std::array<unsigned char, 32> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return hex_of({digest.begin(), digest.end()});
}

std::string hmac_of(const std::string& key, const std::string& text) {
  std::array<unsigned char, 32> digest{};
  HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
       reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data(), nullptr);
  return {digest.begin(), digest.end()};
}

/// What Amazon would expect, worked out from the request as it arrived.
std::string sigv4_of(const MockRequest& request, const std::string& secret, const std::string& region) {
  std::string query;
  for (const auto& [name, value] : request.parameters) {
    query += (query.empty() ? "" : "&") + name + "=";
    for (const unsigned char c : value) {
      const bool plain = std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.' || c == '~';
      query += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
    }
  }
  std::map<std::string, std::string> headers;
  for (const auto& [name, value] : request.headers) headers[lower_case(name)] = value;
  const std::string names = "host;x-amz-date;x-amz-security-token;x-scope-orgid";
  std::string lines;
  for (const std::string_view name : list_items(names, ";"))
    lines += fmt::format("{}:{}\n", name, headers[std::string(name)]);
  const std::string canonical =
      fmt::format("GET\n{}\n{}\n{}\n{}\n{}", request.path, query, lines, names, sha256_of(""));
  const std::string time = headers["x-amz-date"];
  const std::string scope = fmt::format("{:.8}/{}/aps/aws4_request", time, region);
  std::string key = "AWS4" + secret;
  for (const std::string_view part : list_items(scope, "/")) key = hmac_of(key, std::string(part));
  return fmt::format(
      "AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE/{}, SignedHeaders={}, Signature={}", scope, names,
      hex_of(hmac_of(key, fmt::format("AWS4-HMAC-SHA256\n{}\n{}\n{}", time, scope, sha256_of(canonical)))));
}

class HostedPrometheus : public WithHistory {
 protected:
  const std::string password = folder.write("password", "SECRET \"word\"\r\n");
  const std::string header_file =
      folder.write("headers", "# From the vault\r\nAuthorization: Key SECRET-1\r\n\r\nX-Key:SECRET-2\r\n");
  const std::vector<Words> logins = {{"--prometheus-user", "me", "--prometheus-password-file", password},
                                     {"--prometheus-header-file", header_file},
                                     {"--prometheus-sigv4"}};
  ScopedVariable key_id{"AWS_ACCESS_KEY_ID", "AKIDEXAMPLE"};
  ScopedVariable key{"AWS_SECRET_ACCESS_KEY", "SECRET/key+1"};
  ScopedVariable session{"AWS_SESSION_TOKEN", "SECRET/session+token=="};
  ScopedVariable no_region{"AWS_REGION", std::nullopt};
  ScopedVariable region{"AWS_DEFAULT_REGION", "eu-west-1"};
};

TEST_F(HostedPrometheus, GetsHeadersAndOneLoginThatWinsOverTheUsualToken) {
  const ScopedVariable token("STOWAGE_PROMETHEUS_TOKEN", "for-another-server");
  const MockServer server([](MockRequest& request) { return one_sample(request); });
  ASSERT_EQ(snapshot_from(server.url(), {"--prometheus-header", "X-Scope-OrgID: a|b", "--prometheus-header",
                                         "X-Two:1, 2", "--prometheus-header-file", header_file})
                .status,
            0);
  auto headers = server.requests().back().headers;
  EXPECT_EQ(headers["X-Scope-OrgID"], "a|b");
  EXPECT_EQ(headers["X-Two"], "1, 2");
  EXPECT_EQ(headers["X-Key"], "SECRET-2");
  EXPECT_EQ(headers["Authorization"], "Key SECRET-1");
  ASSERT_EQ(snapshot_from(server.url(), logins[0]).status, 0);
  EXPECT_EQ(server.requests().back().headers["Authorization"],
            "Basic " + absl::Base64Escape("me:SECRET \"word\""));
}

TEST_F(HostedPrometheus, SignsAsAmazonChecks) {
  const MockServer server([](MockRequest& request) {
    const bool right = request.headers["Authorization"] == sigv4_of(request, "SECRET/key+1", "eu-west-1");
    return right ? one_sample(request) : MockReply{403, R"({"message":"the signature does not match"})"};
  });
  const Words options = {"--prometheus-sigv4", "--prometheus-header", "X-Scope-OrgID: a",
                         "--prometheus-match", R"(cluster=~"é *+~/.*")"};
  const Finished done = snapshot_from(server.url() + "/workspaces/ws-1/", options);
  EXPECT_EQ(done.status, 0) << done.err;
  EXPECT_EQ(server.requests().at(0).headers["X-Amz-Security-Token"], "SECRET/session+token==");
  const ScopedVariable elsewhere("AWS_REGION", "us-east-2");
  EXPECT_THAT(snapshot_from(server.url(), options).err,
              HasSubstr(": the signature does not match (HTTP 403)"));
}

TEST_F(HostedPrometheus, AmazonsHostNamesTheRegion) {
  const auto scope_for = [](const std::string& host) {
    return read_login({.url = "https://" + host + "/workspaces/ws-1"}, {.sigv4 = true}).identity.aws_scope;
  };
  EXPECT_EQ(scope_for("aps-workspaces.us-east-2.amazonaws.com"), "us-east-2:aps");
  EXPECT_EQ(scope_for("vpce-1.aps-workspaces.ap-south-1.vpce.amazonaws.com"), "ap-south-1:aps");
  EXPECT_EQ(scope_for("aps-workspaces.corp.example"), "eu-west-1:aps");
}

TEST_F(HostedPrometheus, NoSecretIsShownStoredOrRedirected) {
  const auto echo = [](MockRequest& request) {
    return nlohmann::json(request.headers["Authorization"] + request.headers["X-Key"] +
                          request.headers["X-Amz-Security-Token"])
        .dump();
  };
  const MockServer refusing(
      [&](MockRequest& request) { return MockReply{401, R"({"error":)" + echo(request) + "}"}; });
  const MockServer warning(
      [&](MockRequest& request) { return one_sample(request, R"("warnings":[)" + echo(request) + "]"); });
  const MockServer elsewhere(in_turn({{}}));
  const MockServer redirecting(in_turn({{307, "", {{"Location", elsewhere.url()}}}}));
  const auto clean =
      AllOf(HasSubstr("****"), Not(HasSubstr("SECRET")), Not(HasSubstr(absl::Base64Escape("me:SECRET"))));
  for (const Words& login : logins) {
    EXPECT_THAT(snapshot_from(refusing.url(), login).err, clean);
    EXPECT_THAT(snapshot_from(warning.url(), login).err, clean);
    EXPECT_THAT(contents_of(file), clean);
    EXPECT_THAT(snapshot_from(redirecting.url(), login).err, HasSubstr("follows no redirect"));
  }
  EXPECT_TRUE(elsewhere.requests().empty());
}

TEST_F(HostedPrometheus, NoSecretGoesOverPlainHttp) {
  // Making a client sends nothing.
  for (const PrometheusAccess& access : std::vector<PrometheusAccess>{
           {.user = "me", .password = "SECRET"}, {.header_file = header_file}, {.sigv4 = true}}) {
    EXPECT_THAT(message_of<InputError>([&] { PrometheusClient({.url = "http://metrics.invalid"}, access); }),
                HasSubstr("is plain http"));
  }
}

TEST_F(HostedPrometheus, ASlipIsNamedBeforeAnyRequest) {
  const ScopedVariable no_key("AWS_SECRET_ACCESS_KEY", std::nullopt);
  const std::string header = "--prometheus-header";
  for (const auto& [options, expected] : std::vector<std::pair<Words, std::string>>{
           {{header, "SECRET"}, "must be NAME: VALUE"},
           {{header, "X: a\r\nY: SECRET"}, "control character"},
           {{header, "authorization: SECRET"}, "put it in the file"},
           {{header, "X: a", header, "x: b"}, "a second time"},
           {{header, "Range: bytes=0-9"}, "cannot set Range"},
           {{"--prometheus-header-file", password}, "header 1: must be NAME: VALUE"},
           {{"--prometheus-user", "me:SECRET"}, "no colon"},
           {{"--prometheus-user", "me"}, "needs a password"},
           {{"--prometheus-user", "me", "--prometheus-password-file", "SECRET"}, "does not exist"},
           {{"--prometheus-password-file", password}, "needs a user"},
           {{"--prometheus-sigv4", "--prometheus-token-file", password}, "only one of"},
           {{"--prometheus-sigv4"}, "needs $AWS_ACCESS_KEY_ID and"}}) {
    const Finished refused = snapshot_from(api.url(), options);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, AllOf(HasSubstr(expected), Not(::testing::ContainsRegex("SECRET($|[^_])"))));
  }
  EXPECT_TRUE(api.requests().empty());
}

TEST_F(HostedPrometheus, APartialReplyIsAskedForAgainAndNeverKept) {
  using Spoil = std::function<void(MockReply&)>;
  const auto saying = [](const std::string& member) -> Spoil {
    return [member](MockReply& reply) { reply.body.insert(1, member + ","); };
  };
  for (const auto& each : std::vector<std::pair<Spoil, std::string>>{
           {saying(R"("isPartial":true)"), "its reply is partial"},
           {saying(R"("status":"error","error":"a store is away")"), "a store is away"},
           {[](MockReply& reply) { reply.status = 206; }, "its reply is partial"},
           {[](MockReply& reply) { reply.body.pop_back(); }, "is cut short"},
           {[](MockReply& reply) { reply.ending = MockReply::Ending::dropped; }, "no answer"},
           {[](MockReply& reply) { reply = {503, "starting"}; }, "starting (HTTP 503)"}}) {
    std::atomic<int> spoilt = 3;
    const MockServer server([&](MockRequest& request) {
      MockReply reply = one_sample(request, R"("stats":{})");
      if (spoilt-- > 0) each.first(reply);
      return reply;
    });
    std::filesystem::remove(file);
    EXPECT_THAT(snapshot_from(server.url()).err, HasSubstr(each.second));
    EXPECT_FALSE(std::filesystem::exists(file));
    spoilt = 1;
    ASSERT_EQ(snapshot_from(server.url()).status, 0) << each.second;
    EXPECT_EQ(taken().usage.at(0).samples.size(), 1);
  }
}

TEST_F(HostedPrometheus, OnlyAWarningThatLastsAndMayMeanMissingDataIsRecorded) {
  std::atomic<int> away = 1;
  const MockServer server([&](MockRequest& request) {
    return one_sample(request, fmt::format(R"("isPartial":false,"warnings":["PromQL info: style"{}])",
                                           away-- > 0 ? R"(,"receive series from store-1: EOF")" : ""));
  });
  EXPECT_THAT(snapshot_from(server.url()).err, AllOf(HasSubstr("Took"), Not(HasSubstr("partial"))));
  away = 100;
  ASSERT_EQ(snapshot_from(server.url()).status, 0);
  EXPECT_THAT(taken().warnings, Contains(HasSubstr("cpu may be partial. Prometheus warned: receive series")));
}

TEST_F(HostedPrometheus, AQueryThatTimesOutIsShortenedAndLeavesNoGap) {
  for (const MockReply& slow : {MockReply{503, R"({"errorType":"timeout"})"}, MockReply{504, "<html>"}}) {
    std::set<std::int64_t> served;
    const MockServer server([&](MockRequest& request) {
      const std::int64_t start = std::stoll(request.parameters["start"]);
      const std::int64_t end = std::stoll(request.parameters["end"]);
      if (end - start > 7200) return slow;
      for (std::int64_t time = start; time <= end; time += 300) served.insert(time);
      return one_sample(request);
    });
    EXPECT_EQ(snapshot_from(server.url()).status, 0);
    ASSERT_FALSE(server.requests().empty());
    EXPECT_EQ(served.size(), 289);
  }
}

TEST(ClientLimits, AReplyIsNotReadPastItsLimit) {
  const auto ask = [](const MockReply& reply) {
    const MockServer server(in_turn({reply}));
    return HttpClient({.url = server.url()}).send({.path = "/", .max_reply_bytes = 1000});
  };
  const auto refusal = [&](const MockReply& reply) { return message_of<ApiError>([&] { ask(reply); }); };
  EXPECT_EQ(ask({200, std::string(1000, 'x')}).body.size(), 1000);
  EXPECT_THAT(refusal({200, std::string(1001, 'x')}), HasSubstr("over the limit of 1000 bytes"));
  EXPECT_THAT(refusal({200, std::string(1001, 'x'), {}, MockReply::Ending::held_open}),
              HasSubstr("over the limit"));
  EXPECT_EQ(ask({500, std::string(2 << 20, 'x'), {}, MockReply::Ending::held_open}).body.size(), 1 << 20);
  MockReply wordy;
  for (int at = 0; at < 280; ++at) wordy.headers[fmt::format("X-{}", at)] = std::string(1000, 'x');
  EXPECT_THAT(refusal(wordy), HasSubstr("headers are over the limit"));
}

}  // namespace
}  // namespace stowage::testing
