#include <csignal>
#include <random>
#include <set>
#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "tests/service/caller.hpp"
#include "tests/service/small_cluster.hpp"
#include "tests/support/process.hpp"

namespace stowage::testing {
namespace {

using namespace std::chrono_literals;
using IdsByName = std::map<std::string, std::string>;

/// The real command on a port of its choice. It is killed with SIGKILL when this ends.
class Served {
 public:
  explicit Served(const Scratch& scratch, Words words = {}) {
    const std::filesystem::path out = scratch.write("out", "");
    words.insert(words.end(), {STOWAGE_COMMAND, "serve", "--db", scratch.path() / "db", "--listen",
                               "127.0.0.1:0", "--batch-wait", "0.05"});
    const int descriptor = open(out.c_str(), O_WRONLY | O_CLOEXEC);
    process.emplace(words, Streams{.out = descriptor});
    close(descriptor);
    while (!(url = contents_of(out)).ends_with('\n')) {
      if (process->ended()) throw std::runtime_error(process->err());
      std::this_thread::sleep_for(2ms);
    }
    url.pop_back();
    url.erase(0, url.find("http"));
  }

  std::optional<Process> process;
  std::string url;
};

/// Submits job after job, and repeats the one whose answer it missed.
struct Submitter {
  bool submit(Caller& caller) {
    const std::string name = fmt::format("{}-{}", stem, acknowledged.size());
    const Answer answer = caller.send(
        "POST", "/v1/jobs", job_json(name, 0.001, acknowledged.size() % 4 == 0 ? "" : R"(, "merge": true)"),
        {{"Idempotency-Key", name}});
    status = answer.status;
    if (status != 200 && status != 201) return false;
    acknowledged[name] = member_of(answer.json(), "id").text;
    return true;
  }

  std::string stem;
  IdsByName acknowledged;
  int status = 0;
};

/// An agent for two clusters, which notes all work that it ever saw for each job.
struct StandIn {
  bool work(Caller& caller) {
    for (const std::string cluster : {"/v1/clusters/east", "/v1/clusters/west"}) {
      if (caller.send("PUT", cluster + "/state", cluster_json(2, 64)).status != 200) return false;
      const Answer answer = caller.send("GET", cluster + "/work");
      if (answer.status != 200) return false;
      const std::vector<JsonValue> all = member_of(answer.json(), "work").items;
      for (const JsonValue& each : all) note(cluster, each);
      for (const JsonValue& each : all) {
        const char* outcome = member_of(each, "state").text == "assigned" ? R"({"state": "started"})"
                                                                          : R"({"state": "succeeded"})";
        if (caller.send("POST", cluster + "/work/" + member_of(each, "id").text, outcome).status != 200)
          return false;
      }
    }
    return true;
  }

  void note(const std::string& cluster, const JsonValue& work) {
    const std::string name = member_of(member_of(member_of(work, "plan"), "creates").items.at(0), "job").text;
    for (const JsonValue& part : member_of(work, "parts").items)
      starts[member_of(part, "job").text].insert(
          fmt::format("{} {} {}", cluster, member_of(work, "id").text, name));
  }

  std::map<std::string, std::set<std::string>> starts;  ///< By job.
};

IdsByName jobs_of(Caller& caller, const std::string& state = "") {
  IdsByName jobs;
  for (std::string after = "0";;) {
    const JsonValue page = member_of(
        caller.send("GET", fmt::format("/v1/jobs?limit=1000&state={}&after={}", state, after)).json(),
        "jobs");
    if (page.items.empty()) return jobs;
    for (const JsonValue& job : page.items) {
      after = member_of(job, "id").text;
      EXPECT_TRUE(jobs.emplace(member_of(job, "name").text, after).second)
          << "job " << after << " is a double";
    }
  }
}

TEST(ServiceCrash, LosesAndDoublesNoJobWhenKilledAtRandom) {
  const Scratch scratch;
  std::vector<Submitter> submitters = {{"a"}, {"b"}, {"c"}, {"d"}};
  StandIn agent;
  std::mt19937 random(1);
  for (int round = 0; round < 15; ++round) {
    Served served(scratch);
    std::vector<std::jthread> threads;
    threads.reserve(submitters.size() + 1);
    for (Submitter& submitter : submitters) {
      threads.emplace_back([&] {
        for (Caller caller(served.url); submitter.submit(caller);) std::this_thread::sleep_for(5ms);
      });
    }
    threads.emplace_back([&] {
      for (Caller caller(served.url); agent.work(caller);) std::this_thread::sleep_for(5ms);
    });
    std::this_thread::sleep_for(std::chrono::milliseconds(20 + random() % 300));
    served.process->send(SIGKILL);
  }

  const Served served(scratch);
  Caller caller(served.url);
  IdsByName acknowledged;
  for (Submitter& submitter : submitters) {
    ASSERT_TRUE(submitter.submit(caller));
    acknowledged.merge(submitter.acknowledged);
  }
  ASSERT_EQ(jobs_of(caller), acknowledged);
  const auto give_up = std::chrono::steady_clock::now() + 3min;
  while (jobs_of(caller, "succeeded") != acknowledged && std::chrono::steady_clock::now() < give_up)
    ASSERT_TRUE(agent.work(caller));
  EXPECT_EQ(jobs_of(caller, "succeeded"), acknowledged);
  for (const auto& [name, id] : acknowledged) EXPECT_EQ(agent.starts[id].size(), 1) << name;
}

TEST(ServiceCrash, AcknowledgesNothingThatAFullDiskLoses) {
  const Scratch scratch;
  Submitter submitter{"a"};
  {
    const Served served(scratch, {"sh", "-c", R"(trap '' XFSZ; ulimit -f 1000; exec "$@")", "sh"});
    Caller caller(served.url);
    while (submitter.submit(caller)) ASSERT_LT(submitter.acknowledged.size(), 1000);
    EXPECT_EQ(submitter.status, 503);
    EXPECT_FALSE(submitter.acknowledged.empty());
    EXPECT_FALSE(served.process->ended());
  }
  const Served served(scratch);
  Caller caller(served.url);
  EXPECT_EQ(jobs_of(caller), submitter.acknowledged);
}

}  // namespace
}  // namespace stowage::testing
