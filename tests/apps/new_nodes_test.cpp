#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using nlohmann::json;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

std::string big_node(int number) {
  return fmt::format(R"(---
apiVersion: v1
kind: Node
metadata:
  name: big-{0}
  labels: {{kubernetes.io/hostname: big-{0}, node.kubernetes.io/instance-type: big,
           topology.kubernetes.io/zone: east-a, eks.amazonaws.com/nodegroup: shop}}
status:
  allocatable: {{cpu: "16", memory: 64Gi, pods: "110"}}
  conditions: [{{type: Ready, status: "True"}}]
)",
                     number);
}

std::string owned_pod(const std::string& owner, int number, const std::string& node, int cores) {
  return fmt::format(R"(---
apiVersion: v1
kind: Pod
metadata:
  name: {0}-{1}
  namespace: shop
  ownerReferences: [{{apiVersion: apps/v1, kind: ReplicaSet, name: {0}, controller: true}}]
spec:
  nodeName: "{2}"
  containers: [{{name: main, resources: {{requests: {{cpu: "{3}", memory: 1Gi}}}}}}]
status: {{phase: {4}, conditions: [{{type: Ready, status: "{5}"}}]}}
)",
                     owner, number, node, cores, node.empty() ? "Pending" : "Running",
                     node.empty() ? "False" : "True");
}

/// Three nodes at 1 an hour, with a pod of one core on each. One small node, at 0.2, would hold them all.
class Priced : public ::testing::Test {
 protected:
  static std::string objects() {
    std::string text;
    for (int i = 1; i <= 3; ++i) text += big_node(i) + owned_pod("web", i, fmt::format("big-{}", i), 1);
    return text;
  }

  /// Standard output, as one line with single spaces.
  static std::string said(const Words& words) {
    const Finished done = run_stowage(words);
    EXPECT_EQ(done.status, 0) << done.err;
    EXPECT_LE(widest_line(done.out), 110) << done.out;
    std::string text;
    for (const char c : done.out) {
      if (c != ' ' && c != '\n') {
        text += c;
      } else if (!text.ends_with(' ')) {
        text += ' ';
      }
    }
    return text;
  }

  static json listed(Words words) {
    words.emplace_back("--json");
    return json::parse(run_stowage(words).out);
  }

  Words optimize(const std::string& option, const std::string& file) const {
    return {"optimize", cluster, option, file, "-o", run, "--overwrite", "--evaluations", "16"};
  }

  Finished choose(Words words) const {
    words.insert(words.begin(), {"choose", run, "-o", "-"});
    return run_stowage(words);
  }

  Scratch scratch;
  std::string cluster = scratch.write("cluster.yaml", objects());
  std::string prices = scratch.write("prices.csv", "instance_type,price\nbig,1\n");
  std::string catalog = scratch.write(
      "catalog.csv",
      "instance_type,price,spot_price,cpu,memory_mib,pods,allocatable_cpu_milli,allocatable_memory_mib\n"
      "big,1,0.4,16,65536,110,16000,65536\nsmall,0.2,0.1,6,16384,110,6000,16384\nhuge,4,2,64,262144,110,"
      "64000,262144\n");
  std::string run = scratch.path() / "run";
  std::string plan = scratch.path() / "plan.json";
};

TEST_F(Priced, TextSpeaksOfAMonth) {
  EXPECT_THAT(said({"inspect", cluster, "--prices", prices}),
              HasSubstr("resource 2,190 low the price of the nodes, for a month"));
  const std::string menu = said(optimize("--prices", prices));
  EXPECT_THAT(menu, HasSubstr("id monthly saved nodes moves"));
  EXPECT_THAT(menu, HasSubstr(" 0 2,190 0.0% 3 0 "));
  EXPECT_THAT(menu, HasSubstr("can cost less than 730 a month."));
  EXPECT_THAT(menu, Not(HasSubstr("$")));
  EXPECT_THAT(run_stowage(optimize("--prices", prices)).err, HasSubstr("cheapest 730 a month"));
  EXPECT_THAT(said({"plans", run}), HasSubstr("Resource is the price for a month of 730 hours"));
  EXPECT_THAT(said({"choose", run, "--id", "1", "-o", plan}), HasSubstr("It saves 1,460 a month."));
  EXPECT_THAT(said({"verify", cluster, "--prices", prices, "--plan", plan}),
              ContainsRegex(" 730 .*for a month"));
  EXPECT_THAT(said({"explain", run, "--id", "1"}), HasSubstr("at a price of 730 a month."));
  EXPECT_THAT(said({"explain", run, "--id", "0", "--node", "big-1"}), HasSubstr("saves 730 a month"));
  EXPECT_THAT(said({"drain", cluster, "--prices", prices, "--node", "big-1"}),
              HasSubstr("Removing big-1 saves 730 a month."));
}

TEST_F(Priced, JsonStaysHourlyBesideItsMonthlyFields) {
  const json summary = listed(optimize("--prices", prices));
  EXPECT_EQ(summary["menu"][0]["price"], 3);
  EXPECT_EQ(summary["menu"][0]["monthly_price"], 2190);
  EXPECT_NEAR(summary["monthly_price_bound"].get<double>(), 730 * summary["price_bound"].get<double>(), 1e-6);
  EXPECT_TRUE(summary.at("ladder").is_null());
  const json cheapest = listed({"plans", run})[1];
  EXPECT_EQ(cheapest["objectives"]["resource"], 1);
  EXPECT_EQ(cheapest["monthly_saving"], 1460);
  EXPECT_TRUE(cheapest.at("purchase").is_null());
  EXPECT_EQ(listed({"inspect", cluster, "--prices", prices})["monthly_price"], 2190);
  EXPECT_EQ(listed({"explain", run, "--node", "big-1"})["monthly_price"], 730);
  EXPECT_EQ(listed({"drain", cluster, "--prices", prices, "--node", "big-1"})["monthly_saving"], 730);
}

TEST_F(Priced, RelativePricesAreNoMoney) {
  EXPECT_THAT(said(optimize("--seed", "1")), Not(HasSubstr("month")));
  EXPECT_THAT(said({"drain", cluster, "--node", "big-1"}), Not(HasSubstr("month")));
  EXPECT_TRUE(listed({"plans", run})[1].at("monthly_price").is_null());
  EXPECT_TRUE(listed({"inspect", cluster}).at("monthly_price").is_null());
}

TEST_F(Priced, ALimitIsHourlyUnlessItNamesAPeriod) {
  said(optimize("--prices", prices));
  for (const char* limit :
       {"resource=1", "resource=730/month", "resource=$730 per month", "resource=today-1460/month"}) {
    const Finished done = choose({"--id", "1", "--limit", limit});
    EXPECT_EQ(done.status, 0) << limit << done.err;
    EXPECT_THAT(done.err, Not(HasSubstr("warning")));
  }
  for (const char* limit : {"resource=0.5", "resource=365/month", "resource=today-1825/month"}) {
    EXPECT_THAT(
        choose({"--id", "1", "--limit", limit}).err,
        HasSubstr("a price of 730 a month, which is 365 over the limit of 365 a month (0.5 an hour)"));
  }
  EXPECT_THAT(choose({"--config", scratch.write("c.yaml", "choose: {limits: {resource: 1000/month}}")}).err,
              HasSubstr("within the limits resource=1000/month,"));
  EXPECT_THAT(choose({"--limit", "resource=1000"}).err, HasSubstr("write resource=1000/month"));
  for (const char* limit :
       {"resource=1,000/month", "resource=today-5%/month", "resource=9/fortnight", "loss=9/month"})
    EXPECT_EQ(choose({"--limit", limit}).status, 2) << limit;
}

TEST_F(Priced, VerifyNeverAddsMoneyToRelativeUnits) {
  scratch.write("plan.json", R"({"format": "stowage.plan/2", "settings": {"provision": {"spot_share": 1}},
    "provision": [{"node": "new-1", "instance_type": "small", "like": "big-1", "spot": true, "type":
      {"price": 0.2, "spot_price": 0.1, "estimated": true, "allocatable": {"cpu": 6, "memory": "16Gi"}}}],
    "waves": [[{"pod": "shop/web-1", "from": "big-1", "to": "new-1"}]], "release": ["big-1"]})");
  const std::string alone = said({"verify", cluster, "--plan", plan});
  EXPECT_THAT(alone, HasSubstr("adding 1 node and ending with 3."));
  EXPECT_THAT(alone, HasSubstr("1 shop small east-a 73.00 spot, allocatable is an estimate"));
  EXPECT_THAT(alone, HasSubstr("left open, as today's nodes have no price"));
  EXPECT_THAT(alone, Not(HasSubstr("pays that back")));
  EXPECT_THAT(alone, HasSubstr("--provider"));

  const std::string priced = said({"verify", cluster, "--plan", plan, "--catalog", catalog});
  EXPECT_THAT(priced, HasSubstr(" 1,533 "));
  EXPECT_THAT(
      priced,
      HasSubstr(
          "overlap for about 4 minutes, which costs 0.006667 once. The saving pays that back in 1 minute."));
  EXPECT_THAT(priced, Not(HasSubstr("estimate")));
  const std::string next = scratch.write("next.json", R"({"waves": []})");
  EXPECT_THAT(said({"verify", cluster, "--after", plan, "--plan", next}), Not(HasSubstr("month")));
}

TEST_F(Priced, TheMenuAndTheLadderShowWhatNewNodesAreWorth) {
  const std::string menu = said(optimize("--catalog", catalog));
  EXPECT_THAT(menu, HasSubstr("id monthly saved nodes new moves"));
  EXPECT_THAT(menu, ContainsRegex("the cheapest plan that adds no node [0-9]+ 730 1,460 66.7% 1 0 2 "));
  EXPECT_THAT(menu, HasSubstr("the cheapest plan with new nodes 1 146 2,044 93.3% 1 1 3 "));
  EXPECT_THAT(said({"plans", run}), HasSubstr("id nodes new moves"));

  const json ladder = listed(optimize("--catalog", catalog))["ladder"];
  EXPECT_EQ(ladder["without_new_nodes"]["monthly_price"], 730);
  const json& purchase = ladder["with_new_nodes"]["purchase"];
  EXPECT_EQ(purchase, listed({"plans", run})[1]["purchase"]);
  EXPECT_EQ(purchase["monthly_price"], 146);
  EXPECT_DOUBLE_EQ(purchase["payback_hours"].get<double>(), purchase["overlap_cost"].get<double>() / 2.8);
  EXPECT_EQ(purchase["groups"][0]["instance_type"], "small");
  EXPECT_EQ(purchase["groups"][0]["pool"], "shop");
}

TEST_F(Priced, APlanThatAddsNodesIsChosenVerifiedAndExplained) {
  said(optimize("--catalog", catalog));
  EXPECT_THAT(
      said({"choose", run, "--strategy", "cheapest", "-o", plan}),
      HasSubstr("It adds 1 node, for 146 a month: nodes pool type zone monthly 1 shop small east-a 146 "));
  EXPECT_THAT(run_stowage({"verify", cluster, "--plan", plan, "--catalog", catalog}).err,
              Not(HasSubstr("plan.json")));
  const Finished alone = run_stowage({"verify", cluster, "--plan", plan});
  EXPECT_EQ(alone.status, 0);
  EXPECT_THAT(alone.err, HasSubstr("made with a catalog"));
  EXPECT_THAT(alone.err, Not(ContainsRegex("objectives|another snapshot")));

  const std::string name = json::parse(contents_of(plan))["provision"][0]["node"];
  EXPECT_THAT(said({"explain", run, "--id", "1", "--node", name}),
              HasSubstr("small in east-a, in the pool shop. It costs 146 a month. No way was found"));
  EXPECT_THAT(said({"explain", run, "--id", "1", "--pod", "shop/web-1"}), HasSubstr("to " + name));
  EXPECT_THAT(run_stowage({"explain", run, "--id", "0", "--node", name}).err, HasSubstr("does not add"));
}

TEST_F(Priced, NewNodesCanBeRuledOutWhenChoosing) {
  said(optimize("--catalog", catalog));
  for (const char* strategy : {"cheapest", "steady"}) {
    const json chosen = json::parse(choose({"--strategy", strategy, "--no-new-nodes"}).out);
    EXPECT_EQ(chosen["objectives"]["resource"], 1);
    EXPECT_FALSE(chosen.contains("provision"));
  }
  EXPECT_THAT(choose({"--id", "1", "--no-new-nodes"}).err, HasSubstr("plan 1 adds 1 node"));
  const int nearest = listed(optimize("--catalog", catalog))["ladder"]["without_new_nodes"]["id"];
  EXPECT_THAT(choose({"--no-new-nodes", "--limit", "resource=200/month"}).err,
              HasSubstr(fmt::format("the nearest is plan {}, with a price of 730 a month", nearest)));
}

TEST_F(Priced, APendingPodMayLeaveNoPlanWithoutNewNodes) {
  scratch.write("cluster.yaml", objects() + owned_pod("train", 1, "", 40));
  EXPECT_THAT(said(optimize("--catalog", catalog)), HasSubstr("Every plan adds nodes"));
  EXPECT_THAT(said({"choose", run, "--id", "1", "-o", plan}),
              HasSubstr("It raises the price by 730 a month."));
  const Finished done = choose({"--no-new-nodes"});
  EXPECT_EQ(done.out, choose({"--id", "0"}).out);
  EXPECT_THAT(done.err, HasSubstr("every plan adds nodes"));
}

}  // namespace
}  // namespace stowage::testing
