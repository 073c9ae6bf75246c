#include <algorithm>
#include <set>

#include <gmock/gmock.h>
#include <openssl/pem.h>
#include <zlib.h>

#include "cluster/input_error.hpp"
#include "formats/yaml/yaml_to_json.hpp"
#include "live/steering/certificate.hpp"
#include "service/api/routes.hpp"
#include "service/http/server.hpp"
#include "tests/service/caller.hpp"
#include "tests/service/small_cluster.hpp"
#include "tests/support/files.hpp"

namespace stowage::service {
namespace {

using namespace stowage::testing;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

class ServiceApi : public ::testing::Test {
 protected:
  void start(Access access = {}) {
    service.emplace(scratch.path() / "db", policy, [](std::string_view text) { ADD_FAILURE() << text; });
    server.emplace(where, Router(api_routes(*service, limits), std::move(access)));
    caller.emplace(server->url(), where.certificate);
  }

  Answer send(const std::string& method, const std::string& target, const std::string& body = "",
              const Caller::Headers& headers = {}) {
    return caller->send(method, target, body, headers);
  }

  std::string gzipped(const std::string& text) const {
    const std::filesystem::path file = scratch.path() / "packed";
    gzFile out = gzopen(file.c_str(), "wb");
    gzwrite(out, text.data(), text.size());
    gzclose(out);
    return contents_of(file);
  }

  Scratch scratch;
  ServicePolicy policy{.batch = {.threshold = 0}, .retry_interval = Seconds(3600)};
  ApiLimits limits;
  Listening where{.port = 0};
  std::optional<Service> service;
  std::optional<HttpServer> server;
  std::optional<Caller> caller;
};

TEST_F(ServiceApi, CarriesAJobFromSubmissionToItsResult) {
  start();
  ASSERT_EQ(
      send("PUT", "/v1/clusters/east/state?label=region=e%22u&label=tier%3D1", gzipped(cluster_json(1, 4)))
          .status,
      200);
  ASSERT_EQ(send("POST", "/v1/jobs", job_json("a", 1, R"(, "cluster_selector": "tier=1")")).status, 201);
  EXPECT_EQ(member_of(send("GET", "/v1/jobs/1?wait=60&unless=queued").json(), "state").text, "assigned");
  const JsonValue work = member_of(send("GET", "/v1/clusters/east/work").json(), "work").items.at(0);
  EXPECT_EQ(member_of(member_of(work, "plan"), "format").text, "stowage.plan/1");
  const std::string outcome =
      R"({"state": "failed", "parts": [{"job": 1, "state": "failed", "exit_code": 3}]})";
  EXPECT_EQ(send("POST", "/v1/clusters/west/work/1", outcome).status, 404);
  EXPECT_EQ(send("POST", "/v1/clusters/east/work/1", outcome).status, 200);
  EXPECT_EQ(send("POST", "/v1/clusters/east/work/1", outcome).status, 200);
  EXPECT_THAT(send("GET", "/v1/jobs?state=failed").body, HasSubstr(R"("exit_code":3)"));
  EXPECT_EQ(send("GET", "/v1/jobs?after=1").body, R"({"jobs":[]})");
  EXPECT_EQ(send("DELETE", "/v1/jobs/1").status, 409);
  EXPECT_THAT(send("GET", "/v1/clusters/east/queues").body, HasSubstr("guarantee"));
  EXPECT_THAT(send("GET", "/metrics").body,
              AllOf(HasSubstr("stowage_jobs{state=\"failed\"} 1\n"),
                    HasSubstr(R"(stowage_cluster_nodes{cluster="east",region="e\"u"} 1)")));
}

TEST_F(ServiceApi, StoresAndDropsAChosenPlan) {
  start();
  EXPECT_EQ(send("PUT", "/v1/clusters/east/plan", R"({"waves": []})").status, 200);
  EXPECT_THAT(send("GET", "/v1/clusters").body, HasSubstr(R"("has_plan":true)"));
  EXPECT_EQ(send("DELETE", "/v1/clusters/east/plan").status, 200);
  EXPECT_EQ(send("DELETE", "/v1/clusters/east/plan").status, 404);
}

TEST_F(ServiceApi, AnswersARepeatedKeyWithTheSameJobEvenWhenTheQueueIsFull) {
  policy.max_queued = 1;
  start();
  const Caller::Headers key = {{"Idempotency-Key", "k"}};
  EXPECT_EQ(send("POST", "/v1/jobs", job_json("a"), key).status, 201);
  const Answer again = send("POST", "/v1/jobs", job_json("a"), key);
  EXPECT_EQ(again.status, 200);
  EXPECT_EQ(member_of(again.json(), "id").text, "1");
  EXPECT_EQ(send("POST", "/v1/jobs", job_json("b"), key).status, 409);
  EXPECT_EQ(send("POST", "/v1/jobs", job_json("b")).status, 429);
  EXPECT_EQ(send("DELETE", "/v1/jobs/1").status, 200);
  EXPECT_EQ(send("POST", "/v1/jobs", job_json("b")).status, 201);
}

TEST_F(ServiceApi, SaysWhatIsWrongWithARequest) {
  limits.job = limits.unpacked_snapshot = 2000;
  start();
  const std::string padding(3000, ' ');
  const std::vector<std::tuple<Answer, int, std::string>> cases = {
      {send("POST", "/v1/jobs", R"({"name": "a"})"), 400, "image"},
      {send("POST", "/v1/jobs", "[" + job_json("a") + "," + job_json("b") + "]"), 400, "one at a time"},
      {send("GET", "/healthz", "", {{"X-Long", std::string(9000, 'x')}}), 431, "8192 bytes"},
      {send("POST", "/v1/jobs", job_json("a") + padding), 413, "2000 bytes"},
      {send("POST", "/v1/jobs", gzipped(job_json("a") + padding), {{"Content-Encoding", "gzip"}}), 413,
       "2000 bytes"},
      {send("POST", "/v1/jobs", "x", {{"Content-Type", "multipart/form-data; boundary=b"}}), 415, "form"},
      {send("PUT", "/v1/clusters/east/state", gzipped(cluster_json(1, 4) + padding)), 413, "unpacks"},
      {send("PUT", "/v1/clusters/east/state", cluster_json(0, 4)), 400, "no nodes"},
      {send("PUT", "/v1/clusters/-/state", cluster_json(1, 4)), 400, "is not a name"},
      {send("POST", "/v1/clusters/east/work/1", R"({"state": "assigned"})"), 400, "state"},
      {send("GET", "/v1/jobs?state=runing"), 400, "running"},
      {send("GET", "/v1/jobs?status=running"), 400, "not a parameter"},
      {send("GET", "/v1/jobs?limit=1001"), 400, "over 1000"},
      {send("GET", "/v1/jobs/1?wait=nan"), 400, "wait"},
      {send("GET", "/v1/jobs/9"), 404, "no job 9"},
      {send("POST", "/v1/plans/9/reject"), 404, "no plan 9"},
      {send("PUT", "/v1/jobs", "{}"), 405, "POST or GET"}};
  for (const auto& [answer, status, text] : cases) {
    ASSERT_EQ(answer.status, status) << text;
    EXPECT_THAT(member_of(answer.json(), "error").text, HasSubstr(text));
  }
  EXPECT_EQ(send("GET", "/v1/jobs").body, R"({"jobs":[]})");
}

TEST_F(ServiceApi, HoldsEachTokenToItsRole) {
  start(Access(scratch.write("tokens", "# who may call\nop operator\ncl client\nag agent east\n")));
  const auto statuses = [&](const char* method, const char* target) {
    std::vector<int> all;
    for (const char* token : {"op", "cl", "ag", "o"})
      all.push_back(send(method, target, "", {{"Authorization", std::string("Bearer ") + token}}).status);
    return all;
  };
  EXPECT_EQ(statuses("GET", "/v1/jobs"), (std::vector{200, 200, 403, 401}));
  EXPECT_EQ(statuses("GET", "/v1/clusters/east/work"), (std::vector{200, 403, 200, 401}));
  EXPECT_EQ(statuses("GET", "/v1/clusters/west/work"), (std::vector{200, 403, 403, 401}));
  EXPECT_EQ(statuses("DELETE", "/v1/clusters/east/plan"), (std::vector{404, 403, 403, 401}));
  EXPECT_EQ(statuses("POST", "/v1/plans/1/approve"), (std::vector{404, 403, 403, 401}));
  EXPECT_EQ(send("POST", "/v1/jobs", job_json("a")).status, 401);
  EXPECT_EQ(send("GET", "/healthz").status, 200);
}

TEST_F(ServiceApi, NeverShowsTheTextOfABadTokensFile) {
  EXPECT_THAT([&] { Access(scratch.write("tokens", "operator hunter2\n")); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("line 1"), Not(HasSubstr("hunter2")))));
}

TEST_F(ServiceApi, WithoutTokensServesOnlyThisMachine) {
  start();
  EXPECT_EQ(send("GET", "/v1/jobs", "", {{"Host", "127.0.0.1.example"}}).status, 403);
  EXPECT_EQ(send("POST", "/v1/jobs", job_json("a"), {{"Origin", "http://page.example"}}).status, 403);
  EXPECT_EQ(send("GET", "/v1/jobs", "", {{"Origin", server->url()}}).body, R"({"jobs":[]})");
  EXPECT_EQ(send("GET", "/v1/jobs", "", {{"Host", "[::1]:7070"}}).status, 200);
  EXPECT_THAT([] { HttpServer({"0.0.0.0", 0}, Router({}, {})); },
              ThrowsMessage<InputError>(HasSubstr("--tokens")));
}

TEST_F(ServiceApi, SpeaksTls) {
  const admission::Certificate certificate("127.0.0.1");
  where.certificate = scratch.write("cert", certificate.pem());
  where.key = scratch.write("key", "");
  EXPECT_THROW(HttpServer(where, Router({}, {})), InputError);
  BIO* key = BIO_new_file(where.key.c_str(), "w");
  PEM_write_bio_PrivateKey(key, certificate.key(), nullptr, nullptr, 0, nullptr, nullptr);
  BIO_free(key);
  start();
  EXPECT_EQ(send("POST", "/v1/jobs", job_json("a")).status, 201);
  EXPECT_EQ(Caller("http" + server->url().substr(5)).send("GET", "/healthz").status, 0);
}

TEST_F(ServiceApi, HasTheRoutesAndParametersOfItsOpenApiFile) {
  start();
  Source file(source_path("docs/openapi.yaml"));
  const JsonValue paths = member_of(parse_json(yaml_documents_as_json(file).at(0), ""), "paths");
  std::set<std::string> described;
  for (const JsonValue& path : paths.items) {
    for (JsonValue operation : path.items) {
      if (operation.key == "parameters") continue;
      std::ranges::transform(operation.key, operation.key.begin(), ::toupper);
      std::string line = operation.key + " " + path.key;
      if (std::ranges::count(operation.items, "parameters", &JsonValue::key) > 0) {
        for (const JsonValue& each : member_of(operation, "parameters").items) {
          if (member_of(each, "in").text == "query") line += " " + member_of(each, "name").text;
        }
      }
      described.insert(line);
    }
  }
  std::set<std::string> served;
  for (const Route& route : api_routes(*service)) {
    std::string line = route.method + " " + route.path;
    for (const std::string& name : route.parameters) line += " " + name;
    served.insert(line);
  }
  EXPECT_EQ(served, described);
}

}  // namespace
}  // namespace stowage::service
