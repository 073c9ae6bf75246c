#include "formats/usage/written_time.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <span>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/csv/decimal.hpp"
#include "formats/input/timestamp.hpp"

namespace stowage {
namespace {

constexpr auto months =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july", "august",
                                     "september", "october", "november", "december"});
constexpr auto weekdays = std::to_array<std::string_view>(
    {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});

constexpr std::string_view digits = "0123456789";
constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";

std::string_view take_run(std::string_view& text, std::string_view of) {
  const std::string_view run = text.substr(0, text.find_first_not_of(of));
  text.remove_prefix(run.size());
  return run;
}

/// -1 when it is too long to be part of a date.
int number_of(std::string_view figures) {
  int value = -1;
  if (figures.size() <= 4) std::from_chars(figures.data(), figures.data() + figures.size(), value);
  return value;
}

/// From 1, or 0 when `word` is no name's first three or more letters.
int position_of(std::string_view word, std::span<const std::string_view> names) {
  const auto found =
      std::ranges::find_if(names, [&](std::string_view name) { return name.starts_with(word); });
  return word.size() < 3 || found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

/// The pieces of a date and a time, in whatever order they come.
class Pieces {
 public:
  /// `text` is in lower case, and outlives this. False when a piece makes no sense.
  bool read(std::string_view text) {
    while (!text.empty()) {
      const char first = text.front();
      if (digits.find(first) != std::string_view::npos) {
        if (!read_figures(text)) return false;
      } else if (letters.find(first) != std::string_view::npos) {
        if (!read_word(take_run(text, letters))) return false;
      } else if (has_clock_ && (first == '+' || first == '-')) {
        text.remove_prefix(1);
        read_offset(first, take_run(text, "0123456789:"));
      } else if (std::string_view(" ,./-_@").find(first) != std::string_view::npos) {
        if (date_.size() == 1 && separator_ == 0) separator_ = first;
        text.remove_prefix(1);
      } else {
        return false;
      }
    }
    return true;
  }

  WrittenTime time() const {
    if (date_.size() != (month_ == 0 ? 3U : 2U)) return {};
    const bool year_first = date_.front().size() == 4;
    if (month_ != 0) {
      const auto time = at(date_[year_first ? 0 : 1], month_, number_of(date_[year_first ? 1 : 0]));
      return {time, time};
    }
    if (year_first) {
      const auto time = at(date_[0], number_of(date_[1]), number_of(date_[2]));
      return {time, time};
    }
    // 13-08-05 may start with its year as well.
    if (date_[2].size() != 4 && separator_ == '-') return {};
    const auto day_first = at(date_[2], number_of(date_[1]), number_of(date_[0]));
    // Those who put the month first do not write points.
    return {day_first,
            separator_ == '.' ? day_first : at(date_[2], number_of(date_[0]), number_of(date_[1]))};
  }

 private:
  bool read_figures(std::string_view& text) {
    const std::string_view run = take_run(text, digits);
    if (text.starts_with(':')) {
      clock_[0] = number_of(run);
      for (std::size_t part = 1; part < clock_.size() && text.starts_with(':'); ++part) {
        text.remove_prefix(1);
        clock_[part] = number_of(take_run(text, digits));
        if (part == 2 && text.find_first_of(".,") == 0) take_run(text = text.substr(1), digits);
      }
      return !std::exchange(has_clock_, true);
    }
    if (date_.empty() && run.size() >= 8) {
      date_ = {run.substr(0, 4), run.substr(4, 2), run.substr(6, 2)};
      return run.size() == 8 || read_compact_clock(run.substr(8));
    }
    if (date_.size() == 3) return read_compact_clock(run);
    date_.push_back(run);
    return true;
  }

  bool read_compact_clock(std::string_view run) {
    if (run.size() != 4 && run.size() != 6) return false;
    for (std::size_t part = 0; 2 * part < run.size(); ++part)
      clock_[part] = number_of(run.substr(2 * part, 2));
    return !std::exchange(has_clock_, true);
  }

  void read_offset(char sign, std::string_view figures) {
    offset_ = figures.size() <= 2 ? fmt::format("{}{:02}00", sign, number_of(figures))
                                  : sign + std::string(figures);
  }

  bool read_word(std::string_view word) {
    if (word == "am" || word == "pm") {
      if (clock_[0] < 1 || clock_[0] > 12) return false;
      clock_[0] = clock_[0] % 12 + (word == "pm" ? 12 : 0);
      return true;
    }
    if (const int month = position_of(word, months); month != 0) return std::exchange(month_, month) == 0;
    constexpr auto idle =
        std::to_array<std::string_view>({"t", "z", "utc", "gmt", "at", "st", "nd", "rd", "th"});
    return std::ranges::count(idle, word) > 0 || position_of(word, weekdays) != 0;
  }

  std::optional<Timestamp> at(std::string_view year, int month, int day) const {
    if (year.size() != 2 && year.size() != 4) return std::nullopt;
    const auto time = parse_timestamp(fmt::format("{}{}-{:02}-{:02}T{:02}{}", year.size() == 2 ? "20" : "",
                                                  year, month, day, fmt::join(clock_, ":"), offset_));
    return time && is_plausible_time(*time) ? time : std::nullopt;
  }

  std::vector<std::string_view> date_;
  int month_ = 0;  ///< When it is given by name.
  char separator_ = 0;
  std::array<int, 3> clock_{};
  bool has_clock_ = false;
  std::string offset_ = "Z";
};

std::optional<Timestamp> epoch_in(std::string_view text) {
  for (const char mark : {'.', ','}) {
    const auto measure = parse_measure(text, mark);
    if (!measure || !measure->unit.empty()) continue;
    // A spreadsheet's 1.37566E+09 has lost the digits that told its rows apart.
    if (measure->number.exponent > 0 && measure->number.digits < 10'000'000) return std::nullopt;
    return time_from_epoch(measure->number.value().value_or(0));
  }
  return std::nullopt;
}

/// YYYYMMDDhh and YYYYMMDDhhmm. As epoch times these would lie in 2033 or later, or in 1976.
std::optional<Timestamp> compact_in(std::string_view text) {
  if ((text.size() != 10 && text.size() != 12) || !text.starts_with("20")) return std::nullopt;
  return parse_timestamp(fmt::format("{}-{}-{}T{}:{}:00Z", text.substr(0, 4), text.substr(4, 2),
                                     text.substr(6, 2), text.substr(8, 2),
                                     text.size() == 12 ? text.substr(10) : "00"));
}

}  // namespace

WrittenTime WrittenTime::parse(std::string_view text) {
  auto plain = parse_timestamp(text);
  if (!plain) plain = compact_in(text);
  if (!plain) plain = epoch_in(text);
  if (plain) return is_plausible_time(*plain) ? WrittenTime{plain, plain} : WrittenTime{};

  std::string lower = lower_case(text);
  for (const std::string_view space : {"\u00a0", "\u202f"}) {
    for (auto at = lower.find(space); at != std::string::npos; at = lower.find(space, at)) {
      lower.replace(at, space.size(), " ");
    }
  }
  Pieces pieces;
  return pieces.read(lower) ? pieces.time() : WrittenTime{};
}

bool is_plausible_time(Timestamp time) { return time >= 100'000'000 && time < 4'102'444'800; }

std::optional<Timestamp> time_from_epoch(double count) {
  for (const double per_second : {1.0, 1e3, 1e6, 1e9}) {
    const double seconds = count / per_second;
    if (seconds > 0 && seconds < 1e10 && is_plausible_time(static_cast<Timestamp>(seconds))) {
      return static_cast<Timestamp>(seconds);
    }
  }
  return std::nullopt;
}

}  // namespace stowage
