#include "formats/yarn/yarn_config.hpp"

#include <gmock/gmock.h>

#include "formats/config/config.hpp"
#include "tests/formats/input/encodings.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/formats/yarn/configuration.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::Properties;
using testing::refusal_of;
using testing::scheduler_xml;
using Names = std::vector<std::string>;
using Shares = std::map<std::string, QueueShare>;

class YarnConfig : public ::testing::Test {
 protected:
  std::optional<std::vector<Queue>> read(std::string_view text) {
    return read_yarn_queues(testing::Scratch().write("c.xml", text), warnings);
  }

  /// The queues a and b, unless `properties` say otherwise.
  std::vector<Queue> queues(Properties properties, std::string_view more = "") {
    properties.insert(properties.begin(), {"queues", "a, b"});
    return read(scheduler_xml(properties, more)).value();
  }

  Names warnings;
};

TEST_F(YarnConfig, ReadsEachFormOfCapacity) {
  const Resources fixed{{"cpu", 12'000}, {"memory", 10 * gibibyte}};
  const std::vector<std::pair<Properties, QueueShare>> cases = {
      {{}, {0.0}},
      {{{"a.capacity", "\n 12.5\n"}, {"a.maximum-capacity", "40"}}, {0.125, 0.4}},
      {{{"a.capacity", ""}, {"a.maximum-capacity", "-1"}}, {0.0, 1}},
      {{{"a.capacity", "1w"}, {"b.capacity", "3.0w"}}, {0.25}},
      {{{"a.capacity", "0w"}}, {0.0}},
      {{{"a.capacity", "[memory=25%,vcores=25%]"}}, {0.25}},
      {{{"a.capacity", "[memory=10240,vcores=12]"}}, {0.0, 1, fixed}},
      {{{"a.maximum-capacity", "[memory=10Gi, vcores=12]"}}, {0.0, 1, {}, fixed}},
      {{{"a.maximum-capacity", "[memory=0,vcores=0]"}}, {0.0}},
  };
  for (const auto& [properties, share] : cases)
    EXPECT_EQ(queues(properties).at(0).share, share) << scheduler_xml(properties);
  EXPECT_THAT(warnings, ::testing::IsEmpty());
}

TEST_F(YarnConfig, TellsASpaceFromAnEmptyValue) {
  EXPECT_EQ(queues({{"a.accessible-node-labels", " "}}).at(0).labels, Names{});
  EXPECT_EQ(queues({{"a.accessible-node-labels", ""}}).at(0).labels, std::nullopt);
  EXPECT_EQ(queues({{"a.accessible-node-labels", "x,*"}}).at(0).labels, Names{"*"});
}

TEST_F(YarnConfig, GivesSharesOnlyOfListedOrConfiguredLabels) {
  Settings settings;
  settings.queues = queues({{"a.accessible-node-labels", "x"},
                            {"a.queues", "c"},
                            {"a.accessible-node-labels.z.capacity", "10"},
                            {"b.accessible-node-labels.y.capacity", "100"}});
  const QueueShare none{0.0, 0};
  EXPECT_EQ(settings.queues[0].partitions, (Shares{{"*", none}, {"x", {0.0}}}));
  EXPECT_EQ(settings.queues[0].queues.at(0).partitions, settings.queues[0].partitions);
  EXPECT_EQ(settings.queues[1].partitions, (Shares{{"*", none}, {"y", {1.0}}}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("left out root.a.accessible-node-labels.z.capacity")));
  EXPECT_EQ(read_config(testing::Scratch().write("c.json", config_json(settings))), settings);
}

TEST_F(YarnConfig, IgnoresTheLabelsOfTheRoot) {
  EXPECT_EQ(queues({{"accessible-node-labels", "x"}, {"b.accessible-node-labels", "y"}}).at(0).labels,
            std::nullopt);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("the root has every label")));
}

TEST_F(YarnConfig, PassesDownStateAndDefaultLabel) {
  const Queue a = queues({{"a.queues", "all,fewer,cleared"},
                          {"a.state", "stopped"},
                          {"a.accessible-node-labels", "x,y"},
                          {"a.default-node-label-expression", "x"},
                          {"a.fewer.accessible-node-labels", "x"},
                          {"a.cleared.default-node-label-expression", " "}})
                      .at(0);
  EXPECT_EQ(a.default_label, "");
  EXPECT_EQ(a.queues.at(0).default_label, "x");
  EXPECT_EQ(a.queues.at(1).default_label, "");
  EXPECT_EQ(a.queues.at(2).default_label, "");
  EXPECT_TRUE(a.queues.at(0).stopped);
}

TEST_F(YarnConfig, ExpandsReferencesAndKeepsFinalValues) {
  const auto top = queues({{"a.capacity", "1"}, {"a.capacity", "${${which}}<!-- ten -->0"}},
                          R"(<property name="which" value="share"/>
      <property><name>share</name><value><![CDATA[5]]></value><final>true</final></property>
      <configuration><property name="share" value="7"/></configuration>)");
  EXPECT_EQ(top.at(0).share.capacity, 0.5);
}

TEST_F(YarnConfig, ReadsTheReplyAsTheFile) {
  const auto expected = queues({{"a.accessible-node-labels", " "}});
  EXPECT_EQ(read(R"({"property": [{"name": "yarn.scheduler.capacity.root.queues", "value": "a,b"},
      {"name": "yarn.scheduler.capacity.root.a.accessible-node-labels", "value": " "}]})"),
            expected);
  EXPECT_EQ(read(testing::gzipped(scheduler_xml({{"queues", "a,b"}, {"a.accessible-node-labels", " "}}))),
            expected);
}

TEST_F(YarnConfig, IsNoneForOtherFiles) {
  for (const char* text : {"", "queues: []", R"({"queues": []})", "<project/>",
                           "<configuration> </configuration>", R"({"nodes": null})"}) {
    EXPECT_EQ(read(text), std::nullopt) << text;
  }
}

TEST_F(YarnConfig, WarnsOnceOfWhatIsNotModelled) {
  queues({{"a.user-limit-factor", "1.0"}, {"a.disable_preemption", "false"}});
  queues({{"a.user-limit-factor", "2"}, {"b.auto-queue-creation-v2.enabled", "true"}});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("auto-created queues (root.b.auto-queue-creation-v2.enabled); "
                                              "user limits (root.a.user-limit-factor)")));
}

TEST_F(YarnConfig, NamesThePropertyOfAMistake) {
  const std::vector<std::pair<Properties, std::string>> cases = {
      {{{"a.capacity", "12,5"}},
       R"(c.xml: yarn.scheduler.capacity.root.a.capacity: "12,5" is not a capacity)"},
      {{{"a.capacity", "101"}}, "is not from 0 to 100"},
      {{{"a.capacity", "-1"}}, "is not from 0 to 100"},
      {{{"a.capacity", "60"}, {"b.capacity", "60"}}, "sum to 120%"},
      {{{"a.capacity", "60"}, {"b.capacity", "1w"}}, "mixes with its siblings'"},
      {{{"a.capacity", "[memory=50%,vcores=2w]"}}, "is a mixed capacity vector"},
      {{{"a.capacity", "[memory=1024,vcores=5%]"}}, "is a mixed capacity vector"},
      {{{"a.capacity", "[vcores=2]"}}, "gives no memory"},
      {{{"a.capacity", "[memory]"}}, "is not a resource and an amount"},
      {{{"a.capacity", "["}}, "has no closing bracket"},
      {{{"a.maximum-capacity", "2w"}}, "is a weight"},
      {{{"a.state", "PAUSED"}}, "is neither RUNNING nor STOPPED"},
      {{{"a.capacity", "${env.SHARE}"}}, R"("env.SHARE" is referred to)"},
      {{{"a.capacity", "${yarn.scheduler.capacity.root.a.capacity}"}}, "refers to itself"},
      {{{"a.default-node-label-expression", "x||y"}}, "is not a single label"},
      {{{"a.accessible-node-labels", " "}, {"a.default-node-label-expression", "x"}}, "default label \"x\""},
      {{{"queues", "a.b"}}, "has no period"},
      {{{"queues", " "}}, "root.queues: is missing"},
  };
  for (const auto& each : cases) EXPECT_THAT(refusal_of([&] { queues(each.first); }), HasSubstr(each.second));
}

TEST_F(YarnConfig, RefusesXmlThatItWouldMisread) {
  std::string deep = "<configuration>";
  for (int i = 0; i < 200; ++i) deep = fmt::format("<configuration>{}</configuration>", deep);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"<configuration>\n<property>", "c.xml: line 2: is not valid XML"},
      {"<configuration/><configuration/>", "starts a second document"},
      {R"(<!DOCTYPE c [<!ENTITY e SYSTEM "other.xml">]><configuration>&e;</configuration>)", "entities"},
      {R"(<configuration><xi:include href="other.xml"/></configuration>)", "includes another file"},
      {deep + "</configuration>", "nests deeper than the limit"},
  };
  for (const auto& each : cases) EXPECT_THAT(refusal_of([&] { read(each.first); }), HasSubstr(each.second));
}

TEST_F(YarnConfig, ReadsHadoopsDefaultFile) {
  SKIP_WITHOUT_SHARED();
  const Queue expected{.name = "default", .share = {1.0}, .partitions = {{"*", {0.0, 0}}}};
  EXPECT_EQ(read_yarn_queues(testing::shared_path("data/yarn/capacity-scheduler-default.xml"), warnings),
            std::vector{expected});
  EXPECT_THAT(warnings, ::testing::IsEmpty());
}

}  // namespace
}  // namespace stowage
