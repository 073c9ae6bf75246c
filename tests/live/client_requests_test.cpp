#include <atomic>
#include <future>
#include <thread>

#include <gmock/gmock.h>

#include "live/client/http.hpp"
#include "live/client/url.hpp"
#include "live/client/watcher.hpp"
#include "tests/live/client_mock.hpp"

namespace stowage::testing {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Ending = MockReply::Ending;

json named(const std::string& name, const std::string& revision = "1") {
  return {{"metadata", {{"name", name}, {"resourceVersion", revision}}}};
}

MockReply page(const std::string& name, const std::string& next = "", const std::string& revision = "1") {
  return page_of(json::array({named(name)}), next, revision);
}

std::string event(const std::string& type, const json& object) {
  return json{{"type", type}, {"object", object}}.dump() + "\n";
}

std::vector<std::string> parameter_of_each(const MockServer& server, const std::string& name) {
  std::vector<std::string> values;
  for (MockRequest& request : server.requests()) values.push_back(request.parameters[name]);
  return values;
}

TEST(ClientRequests, CarryTheirBodyAndImpersonationOverOneConnection) {
  const MockServer server(in_turn({{201, "{}"}}));
  const KubeClient client(server.connection({{"as", "ann"}, {"as-groups", {"a", "b"}}}));
  EXPECT_TRUE(client.send({"PATCH", "/pods/" + url_escaped("a b?"), "{}", merge_patch}).ok());
  EXPECT_TRUE(client.send({"DELETE", "/pods/a"}).ok());
  std::vector<MockRequest> sent = server.requests();
  EXPECT_EQ(sent.at(0).path, "/pods/a b?");
  EXPECT_EQ(sent[0].body, "{}");
  EXPECT_EQ(sent[0].headers["Content-Type"], merge_patch);
  EXPECT_EQ(sent[0].headers["User-Agent"], "stowage");
  EXPECT_EQ(sent[0].headers["Impersonate-User"], "ann");
  EXPECT_EQ(sent[0].headers["Impersonate-Group"], "a,b");
  EXPECT_EQ(sent[0].port, sent.at(1).port);
}

TEST(ClientRequests, GoThroughTheProxy) {
  const MockServer server(in_turn({{200}}));
  const MockServer proxy(in_turn({{202}}));
  EXPECT_EQ(KubeClient(server.connection({}, {{"proxy-url", proxy.url()}})).send({.path = "/api"}).status,
            202);
  EXPECT_EQ(proxy.requests().at(0).path, server.url() + "/api");
}

TEST(ClientRequests, WaitOutThrottlingButNotABudgetOrAnHour) {
  const MockReply spent{
      429, R"({"details":{"causes":[{"reason":"DisruptionBudget"}]}})", {{"Retry-After", "10"}}};
  const MockServer server(in_turn({{429, "slow down"},
                                   {429, "slow down", {{"Retry-After", "1"}}},
                                   {201},
                                   spent,
                                   {429, "slow down\n", {{"Retry-After", "3600"}}}}));
  const KubeClient client(server.connection());
  EXPECT_EQ(client.send({"POST", "/eviction", "{}"}).status, 201);
  EXPECT_EQ(client.send({"POST", "/eviction", "{}"}).body, spent.body);
  EXPECT_EQ(client.send({"POST", "/eviction", "{}"}).message(), "slow down");
  EXPECT_EQ(server.requests().size(), 5);
}

TEST(ClientRequests, EndWhenTheServerFallsSilent) {
  const MockServer server(in_turn({{.ending = Ending::held_open}}));
  EXPECT_THAT(message_of<ApiError>([&] { HttpClient({server.url()}).send({.path = "/", .patience = 50ms}); }),
              HasSubstr("Timeout"));
}

TEST(ClientList, PagesRetriesAndStartsAgainWhenItExpires) {
  const MockServer server(in_turn({page("a", "x+="), {410}, page("b", "y"), {503}, page("c", "", "9")}));
  std::string seen;
  const auto item = [&](json& object) { seen += object["metadata"]["name"]; };
  EXPECT_EQ(KubeClient(server.connection()).list("/pods?labelSelector=a", item, [&] { seen += '|'; }), "9");
  EXPECT_EQ(seen, "a|bc");
  EXPECT_THAT(parameter_of_each(server, "continue"), ElementsAre("", "x+=", "", "y", "y"));
  EXPECT_EQ(server.requests().at(0).parameters["limit"], "500");
}

TEST(ClientList, NeverTakesAnythingElseForAWholeList) {
  for (const MockReply& reply :
       {MockReply{200, "<html>"}, MockReply{200, "{}"}, MockReply{200, R"({"items":[{})"},
        MockReply{200, R"({"items":[1]})"}, page("a", "again"), MockReply{403}}) {
    const MockServer server(in_turn({reply}));
    EXPECT_THROW(KubeClient(server.connection()).list("/pods", [](json&) {}, {}), ApiError) << reply.body;
  }
  const MockServer expiring([](MockRequest& request) {
    return request.parameters.contains("continue") ? MockReply{410} : page("a", "x");
  });
  EXPECT_THROW(KubeClient(expiring.connection()).list("/pods", [](json&) {}, {}), ApiError);
}

TEST(ClientWatcher, CarriesOnAfterADropAndListsAgainAfterA410) {
  const MockServer server(in_turn(
      {page("a", "", "5"),
       {.body = event("ADDED", named("b", "6")) + event("BOOKMARK", named("", "8")) + R"({"type":"ADD)",
        .ending = Ending::dropped},
       {.body = event("DELETED", named("a", "9"))},
       {.body = event("ERROR", {{"code", 410}})},
       page("c", "", "20"),
       {.body = event("MODIFIED", named("last", "21")), .ending = Ending::held_open}}));
  const KubeClient client(server.connection());
  std::string seen;
  std::promise<void> done;
  const auto note = [&](const std::string& mark) {
    return [&seen, &done, mark](json& object) {
      seen += mark + object["metadata"]["name"].get<std::string>();
      if (seen.ends_with("last")) done.set_value();
    };
  };
  const Watcher watcher(client, "/pods",
                        {[&] { seen += '['; }, note(""), [&] { seen += ']'; }, note("+"), note("-")});
  ASSERT_EQ(done.get_future().wait_for(2min), std::future_status::ready);
  EXPECT_EQ(seen, "[a]+b-a[c]+last");
  EXPECT_THAT(parameter_of_each(server, "resourceVersion"), ElementsAre("", "5", "8", "9", "", "20"));
  EXPECT_FALSE(watcher.trouble());
}

TEST(ClientWatcher, TellsOfTroubleUntilItPasses) {
  std::atomic<bool> allowed = false;
  const MockServer server([&](MockRequest& request) {
    if (!request.parameters.contains("watch")) return page("a");
    return allowed ? MockReply{.ending = Ending::held_open} : MockReply{403, R"({"message":"no watching"})"};
  });
  const KubeClient client(server.connection());
  const Watcher watcher(client, "/pods", {});
  while (!watcher.trouble()) std::this_thread::sleep_for(1ms);
  EXPECT_STREQ(watcher.trouble()->what(), "GET /pods: no watching (HTTP 403)");
  allowed = true;
  while (watcher.trouble()) std::this_thread::sleep_for(1ms);
}

}  // namespace
}  // namespace stowage::testing
