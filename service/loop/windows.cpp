#include "service/loop/windows.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <absl/strings/str_replace.h>
#include <absl/time/time.h>

#include "base/text.hpp"
#include "cluster/input_error.hpp"

namespace stowage::service {
namespace {

constexpr int minutes_a_day = 24 * 60;
constexpr auto day_names = std::to_array<std::string_view>(
    {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});

absl::TimeZone zone_named(const std::string& name) {
  absl::TimeZone zone;
  // The library would also take a path, and the machine's own zone, which a pod does not share.
  if (name.starts_with('/') || name == "localtime" || !absl::LoadTimeZone(name, &zone))
    throw InputError({.field = "--time-zone"}, name, "is no time zone in tzdata, as Europe/Berlin or UTC is");
  return zone;
}

absl::Time instant(Time time) { return absl::FromUnixSeconds(static_cast<std::int64_t>(time.count())); }

std::optional<int> day_named(std::string_view word) {
  const auto* const found = std::ranges::find_if(
      day_names, [&](std::string_view name) { return word.size() >= 3 && name.starts_with(word); });
  return found == day_names.end() ? std::nullopt : std::optional<int>(found - day_names.begin());
}

std::optional<int> minute_named(std::string_view word) {
  const std::size_t colon = word.find(':');
  if (colon == std::string_view::npos || word.size() != colon + 3) return std::nullopt;
  const int hour = parse_number<int>(word.substr(0, colon)).value_or(-1);
  const int minute = parse_number<int>(word.substr(colon + 1)).value_or(-1);
  const bool is_valid = hour >= 0 && hour <= 24 && minute >= 0 && minute < (hour == 24 ? 1 : 60);
  return is_valid ? std::optional(60 * hour + minute) : std::nullopt;
}

}  // namespace

Windows::Weekly Windows::parse(const std::string& text) {
  const auto refusal = [&](const char* problem) { return InputError({.field = "--window"}, text, problem); };
  std::string plain = absl::StrReplaceAll(lower_case(text), {{"–", "-"}});
  absl::StrReplaceAll({{" - ", "-"}}, &plain);
  Weekly window;
  bool has_hours = false;
  for (const std::string_view range : list_items(plain, " ,")) {
    const std::string_view first = range.substr(0, range.find('-'));
    const std::string_view last = range.substr(range.find('-') + 1);
    if (const auto [from, to] = std::pair(day_named(first), day_named(last)); from && to) {
      for (int day = *from; day != *to; day = (day + 1) % 7) window.days.set(day);
      window.days.set(*to);
      continue;
    }
    const auto [from, until] = std::pair(minute_named(first), minute_named(last));
    if (!from || !until) throw refusal("is not days, hours or both, such as \"Mon-Fri 22:00-06:00\"");
    if (*from == *until) throw refusal("needs a start and an end that differ, such as 22:00-06:00");
    if (std::exchange(has_hours, true)) throw refusal("has two ranges of hours; give --window for each");
    window.from = *from;
    window.until = *until + (*until < *from ? minutes_a_day : 0);
  }
  if (window.days.none() && !has_hours) throw refusal("is empty");
  if (window.days.none()) window.days.set();
  return window;
}

Windows::Windows(const std::vector<std::string>& texts, std::string zone) : zone_(std::move(zone)) {
  zone_named(zone_);
  for (const std::string& text : texts) windows_.push_back(parse(text));
}

Windows::Opening Windows::at_or_after(Time now) const {
  if (windows_.empty()) return {now};
  const absl::TimeZone zone = zone_named(zone_);
  const absl::CivilDay today = absl::ToCivilDay(instant(now), zone);
  std::vector<std::pair<Time, Time>> spans;
  for (absl::CivilDay day = today - 1; day < today + 15; ++day) {
    const auto at = [&](int minute) {
      return Time(absl::ToUnixSeconds(absl::FromCivil(absl::CivilMinute(day) + minute, zone)));
    };
    for (const Weekly& window : windows_) {
      if (window.days[static_cast<int>(absl::GetWeekday(day))] &&
          at(window.until) > std::max(now, at(window.from)))
        spans.emplace_back(at(window.from), at(window.until));
    }
  }
  std::ranges::sort(spans);
  auto [from, until] = spans.front();
  for (const auto& [start, end] : spans) {
    if (start <= until) until = std::max(until, end);
  }
  return {from, until - from > std::chrono::days(8) ? std::nullopt : std::optional(until)};
}

std::string Windows::on_the_clock(Time time) const {
  return absl::FormatTime("%a %H:%M ", instant(time), zone_named(zone_)) + zone_;
}

}  // namespace stowage::service
