#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/service/agent/served.hpp"

namespace stowage::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

class ClientCommands : public ::testing::Test {
 protected:
  Finished submit(std::string_view jobs, Words more = {}) const {
    more.insert(more.begin(), {"submit", "--jobs", service.folder().write("jobs.yaml", jobs)});
    return service.run(more, "client");
  }

  json jobs() const { return json::parse(service.run({"status", "--json"}).out).at("jobs"); }

  Served service;
};

TEST_F(ClientCommands, TheSameKeyAddsOnlyWhatIsNew) {
  EXPECT_EQ(submit("- {name: a, image: app}", {"--key", "night"}).status, 0);
  EXPECT_EQ(submit("- {name: b, image: app}\n- {name: a, image: app}", {"--key", "night"}).status, 0);
  EXPECT_THAT(submit("- {name: a, image: other}", {"--key", "night"}).err, HasSubstr("409"));
  EXPECT_EQ(jobs().size(), 2);
  EXPECT_THAT(service.run({"status"}, "client").out, HasSubstr("Jobs: "));
}

TEST_F(ClientCommands, ASlipInOneJobSubmitsNone) {
  const Finished run = submit("- {name: a, image: app}\n- {name: b}");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr(R"(job b: has no "image")"));
  EXPECT_EQ(jobs().size(), 0);
}

TEST_F(ClientCommands, SubmitWaitsForTheServiceOrGivesTheKey) {
  service.kill();
  EXPECT_THAT(submit("- {name: a, image: app}", {"--retry-for", "0.1"}).err, HasSubstr("again with --key "));
  Process patient(service.command({"submit", "--jobs", service.folder().path() / "jobs.yaml"}));
  service.start();
  EXPECT_EQ(patient.wait().status, 0);
  EXPECT_EQ(jobs().size(), 1);
}

TEST_F(ClientCommands, AFollowerLearnsOfACancellation) {
  const std::string id =
      json::parse(submit("- {name: a, image: app}", {"--json"}).out)["jobs"][0]["id"].dump();
  Process follower(service.command({"status", id, "--follow"}));
  EXPECT_EQ(service.run({"status", id, "--cancel", "--follow"}).status, 0);
  const Finished followed = follower.wait();
  EXPECT_EQ(followed.status, 1);
  EXPECT_THAT(followed.out, HasSubstr("cancelled"));
}

TEST_F(ClientCommands, RefusalsAreExplained) {
  EXPECT_THAT(service.run({"status", "99"}).err, HasSubstr("404"));
  EXPECT_THAT(service.run({"status", "--reject", "99"}).err, HasSubstr("404"));
  EXPECT_THAT(service.run({"status", "--cancel"}).err, HasSubstr("needs a job's ID"));
  EXPECT_THAT(service.run({"status", "--upload-plan", "east"}).err, HasSubstr("CLUSTER=PLAN"));
  service.folder().write("two.token", "secret operator\n");
  const std::string err = service.run({"status"}, "two").err;
  EXPECT_THAT(err, HasSubstr("must hold one token"));
  EXPECT_THAT(err, ::testing::Not(HasSubstr("secret")));
}

}  // namespace
}  // namespace stowage::testing
