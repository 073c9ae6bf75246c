#include "apps/options/pacing_options.hpp"

#include <ctime>

#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "formats/input/timestamp.hpp"

namespace stowage {
namespace {

using WallClock = std::chrono::system_clock;

/// The next time that the local clock shows "HH:MM".
std::optional<WallClock::time_point> next_time_of_day(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos || text.size() != colon + 3) return std::nullopt;
  const int hour = parse_number<int>(text.substr(0, colon)).value_or(-1);
  const int minute = parse_number<int>(text.substr(colon + 1)).value_or(-1);
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59) return std::nullopt;
  const std::time_t present = WallClock::to_time_t(WallClock::now());
  std::tm today{};
  localtime_r(&present, &today);
  for (int day = today.tm_mday;; ++day) {
    std::tm wanted{.tm_min = minute,
                   .tm_hour = hour,
                   .tm_mday = day,
                   .tm_mon = today.tm_mon,
                   .tm_year = today.tm_year,
                   .tm_isdst = -1};
    const std::time_t time = std::mktime(&wanted);
    if (time == -1) return std::nullopt;
    if (time > present) return WallClock::from_time_t(time);
  }
}

WallClock::time_point deadline_of(const Arguments& arguments) {
  const std::string& text = arguments.text("--deadline");
  if (text.find(':') == std::string::npos)
    return WallClock::now() +
           std::chrono::duration_cast<WallClock::duration>(*arguments.duration("--deadline"));
  if (const auto time = next_time_of_day(text)) return *time;
  const std::optional<Timestamp> time = parse_timestamp(text);
  if (!time)
    throw InputError({.field = "--deadline"}, text,
                     "is not a time such as 90m, 05:30 or 2026-03-01T05:30:00Z");
  const Timestamp ahead = *time - WallClock::to_time_t(WallClock::now());
  if (ahead <= 0) throw InputError({.field = "--deadline"}, text, "has passed");
  if (ahead > 365 * 86400) throw InputError({.field = "--deadline"}, text, "is more than a year away");
  return WallClock::from_time_t(*time);
}

RepairMargin margin_of(const std::string& text) {
  const bool is_share = text.ends_with('%');
  const auto number = parse_number<int>(std::string_view(text).substr(0, text.size() - (is_share ? 1 : 0)));
  if (!number || *number < 0 || *number > (is_share ? 1000 : 1'000'000))
    throw InputError({.field = "--repair-margin"}, text,
                     "is not a number of moves, such as 10, or a share, such as 25%");
  return is_share ? RepairMargin{0, *number / 100.0} : RepairMargin{*number, 0};
}

}  // namespace

std::vector<Option> pacing_options() {
  return {
      {"--canary", "N", "Make the first N moves alone, and go on only if their pods stay Ready"},
      {"--pause", "TIME", "Wait so long between waves"},
      {"--deadline", "TIME",
       "Stop cleanly after so long, or at a time such as 05:30 or 2026-03-01T05:30:00Z"},
      {"--repair", "", "Release the plan's nodes, and plan the moves again whenever the cluster has changed"},
      {"--repair-margin", "N|N%",
       "How many more moves than the plan's a repair may make. The default is 25%, and at least 5"},
      {"--repair-wait", "TIME",
       "How long in all a repair waits for Jobs and rollouts to end. The default is 10m"}};
}

void read_pacing(const Arguments& arguments, ApplyOptions& options) {
  options.canary = arguments.count("--canary", 1).value_or(0);
  options.pause = arguments.duration("--pause").value_or(options.pause);
  if (arguments.has("--deadline")) options.deadline = deadline_of(arguments);
  options.repair = arguments.has("--repair");
  for (const char* name : {"--repair-margin", "--repair-wait"}) {
    if (arguments.has(name) && !options.repair) throw InputError({.field = name}, "needs --repair");
  }
  if (arguments.has("--repair-margin")) options.repair_margin = margin_of(arguments.text("--repair-margin"));
  options.repair_wait = arguments.duration("--repair-wait").value_or(options.repair_wait);
}

}  // namespace stowage
