#include <fmt/format.h>

#include "formats/usage/windowed_reader.hpp"
#include "tests/formats/input/encodings.hpp"
#include "tests/formats/usage/reading.hpp"

namespace stowage::testing {
namespace {

using ::testing::HasSubstr;

/// Files of over 4 MiB are streamed. Under a window that drops nothing, that must change nothing.
class LongUsageFiles : public UsageReading {
 protected:
  Usage streamed(std::string_view name, std::string_view text) {
    const UsageFile file{scratch.write(name, text)};
    return read_usage_within(UsageWindow{.history = t0}, {}, {}, {&file, 1}, warnings);
  }

  /// 5 MB of rows, of which most is a quoted note of two lines.
  static std::string table(std::string_view line_end, std::string_view first_pod, std::string_view last_row) {
    std::string text = fmt::format("Usage{0}time;pod;cpu;note{0}", line_end);
    for (int row = 0; row < 5000; ++row) {
      text += fmt::format(R"({0};{1};1.250;"{2:500}{3}{2:500}""a"{3})", t0 + row,
                          row == 0 ? first_pod : "web", "", line_end);
    }
    return text.append(last_row);
  }

  static std::string reply(std::string_view last_value, std::string_view after) {
    std::string series;
    for (int pod = 0; pod < 50; ++pod) {
      series += fmt::format(R"({}{{"metric": {{"pod": "p{}"}}, {:100000}"values": [[{}, "2"], [{}, "{}"]]}})",
                            pod == 0 ? "" : ",", pod, "", t0, t0 + 60, pod == 49 ? last_value : "3");
    }
    return fmt::format(R"({{"status": "success", "data": {{"resultType": "matrix", "result": [{}]}}{}}})",
                       series, after);
  }
};

TEST_F(LongUsageFiles, ATableIsReadAsIfItWereHeld) {
  // Only the last row tells the decimal mark, and the encoding.
  for (const std::string& text : {table("\n", "caf\xc3\xa9", "1700009000;web;0.5"),
                                  table("\r\n", "caf\xc3\xa9", "1700009000;caf\xe9;0,5\r\n"),
                                  gzipped(table("\r", "web", "1700009000;web;0.5\r"))}) {
    const Usage held = read("usage.csv", text);
    const auto held_warnings = std::exchange(warnings, {});
    EXPECT_EQ(held.back().samples.size() + (held.size() > 1 ? 1 : 0), text.ends_with("\r\n") ? 5000 : 5001);
    EXPECT_TRUE(streamed("usage.csv", text) == held);
    EXPECT_EQ(std::exchange(warnings, {}), held_warnings);
  }
}

TEST_F(LongUsageFiles, AFaultInATableHasItsLine) {
  for (const char* row : {"1700009000;web;0.5\n1700009001;web;much", "1700009000;web;0.5\n1;\"web\n2;web"}) {
    const std::string text = table("\n", "web", row);
    const std::string message = refusal_of([&] { streamed("usage.csv", text); });
    EXPECT_THAT(message, HasSubstr("line 10004"));
    EXPECT_EQ(message, refusal("usage.csv", text));
  }
}

TEST_F(LongUsageFiles, AQueryCountsWhereverItStands) {
  const std::string text = reply("4", R"(, "query": "container_memory_working_set_bytes")") +
                           reply("5", R"x(, "query": "rate(container_cpu_usage_seconds_total[5m])")x");
  const Usage usage = streamed("replies.json", text);
  EXPECT_THAT(listed(usage), HasSubstr("p49 cpu 2000@0 5000@60\np49 memory 2@0 4@60\n"));
  EXPECT_TRUE(usage == read("replies.json", text));
}

TEST_F(LongUsageFiles, AReplyIsStillChecked) {
  const auto refusal_to_stream = [&](const std::string& text) {
    return refusal_of([&] { streamed("usage-cpu.json", text); });
  };
  EXPECT_THAT(refusal_to_stream(reply("-1", "")), HasSubstr(R"(result[49]: values[1][1]: "-1" is negative)"));
  EXPECT_THAT(refusal_to_stream(reply("1", R"(, "isPartial": true)")), HasSubstr("marks a partial reply"));
  EXPECT_THAT(refusal_to_stream(reply("1", "").substr(0, 4'500'000)), HasSubstr("is cut short"));
}

}  // namespace
}  // namespace stowage::testing
