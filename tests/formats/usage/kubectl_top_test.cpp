#include "tests/formats/usage/reading.hpp"

namespace stowage {
namespace {

using ::testing::HasSubstr;

class KubectlTop : public testing::UsageReading {
 protected:
  Usage read_for_shop(std::string_view text, std::vector<UsageFile> files = {}) {
    files.push_back({scratch.write("top.txt", text)});
    const Snapshot shop{.time = testing::t0, .pods = {{.name = "shop/web-1", .space = "shop"}}};
    return read_usage_for(shop, {}, files, warnings);
  }

  static std::string sample_of(const std::string& name) {
    return name + " cpu 100@0\n" + name + " memory 3145728@0\n";
  }
};

TEST_F(KubectlTop, IsOneSampleOfEachPod) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"NAME    CPU(cores)   MEMORY(bytes)   \nweb-1   100m         3Mi             \n", "web-1"},
      {"$ kubectl top pods -A\r\nNAMESPACE  NAME  CPU(cores)  MEMORY(bytes)\r\nshop  web-1  100m  3Mi\r\n",
       "shop/web-1"},
      {"NAMESPACE,NAME,CPU(cores),MEMORY(bytes)\nshop,web-1,100m,3Mi\n", "shop/web-1"},
      {"POD  NAME  CPU(cores)  MEMORY(bytes)\nweb-1  app  60m  2Mi\nweb-1  proxy  40m  1Mi\n", "web-1"},
      {"NAME  NODE  CPU(cores)  MEMORY(bytes)  SWAP(bytes)\nweb-1  a  100m  3Mi  9Mi\n", "web-1"},
      {"NAME  CPU(cores)  MEMORY(bytes)\nweb-1  100m  3Mi\n    ________  ________\n    100m  3Mi\n", "web-1"},
      {"web-1  100m  3Mi\n", "web-1"},
      {"shop  web-1  100m  3Mi\n", "shop/web-1"},
      {"web-1  app  60m  2Mi\nweb-1  proxy  40m  1Mi\n", "web-1"},
      {"shop  web-1  app  60m  2Mi\nshop  web-1  proxy  40m  1Mi\n", "shop/web-1"}};
  for (const auto& [text, name] : cases) {
    const Usage usage = read_for_shop(text);
    EXPECT_EQ(testing::listed(usage), sample_of(name)) << text;
    EXPECT_EQ(usage.at(0).subject.kind, Subject::Kind::pod) << text;
  }
}

TEST_F(KubectlTop, IsOneSampleOfEachNodeThatWasMeasured) {
  for (const std::string header : {"NAME  CPU(cores)  CPU%  MEMORY(bytes)  MEMORY%\n",
                                   "NAME  CPU(cores)  CPU(%)  MEMORY(bytes)  MEMORY(%)\n", ""}) {
    const Usage usage =
        read_for_shop(header + "b  <unknown>  <unknown>  <unknown>  <unknown>\na  100m  2%  3Mi  1%\n");
    EXPECT_EQ(testing::listed(usage), sample_of("a")) << header;
    EXPECT_EQ(usage.at(0).subject.kind, Subject::Kind::node);
  }
}

TEST_F(KubectlTop, TakesItsTimeFromADateOrFromOtherUsage) {
  const std::string history = "time,pod,cpu\n1700000600,db-0,1\n";
  EXPECT_THAT(testing::listed(read_for_shop("web-1 100m 3Mi\n", {{scratch.write("history.csv", history)}})),
              HasSubstr("web-1 cpu 100@600\n"));
  EXPECT_THAT(testing::listed(read_for_shop("Tue Nov 14 22:13:20 UTC 2023\nweb-1 100m 3Mi\n"
                                            "2023-11-14T22:14:20Z\nweb-1 200m 3Mi\n")),
              HasSubstr("web-1 cpu 100@0 200@60\n"));
}

TEST_F(KubectlTop, RefusesWhatItWouldHaveToGuess) {
  const std::string header = "NAME  CPU(cores)  MEMORY(bytes)\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"other  thing  100m  3Mi\n", R"("other" may be a namespace or a pod)"},
      {header + "web-1  100m\n", R"(line 2: "web-1  100m" is not a row of kubectl top)"},
      {header + "web-1  100m  30", "cut short"},
      {header + "web-1  -1m  3Mi\n", "is negative"},
      {"error: Metrics API not available\n", "is a message from kubectl"},
      {"NAME  READY  STATUS  AGE\nweb-1  1/1  Running  2d\n", "is a table from kubectl get"}};
  for (const auto& each : cases)
    EXPECT_THAT(testing::refusal_of([&] { read_for_shop(each.first); }), HasSubstr(each.second));
}

}  // namespace
}  // namespace stowage
