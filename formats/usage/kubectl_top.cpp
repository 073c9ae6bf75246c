#include "formats/usage/kubectl_top.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "formats/input/quantity.hpp"
#include "formats/usage/written_time.hpp"

namespace stowage {
namespace {

using Words = std::vector<std::string_view>;

/// A column's title, in lower case and without its brackets.
using Titles = std::vector<std::string>;

constexpr std::string_view unmeasured = "<unknown>";

/// People also turn the spaces into a spreadsheet's separators.
Words top_words(std::string_view line) { return list_items(line, " \t,;|\""); }

std::optional<Titles> top_header(const Words& words) {
  Titles titles;
  for (const std::string_view word : words) {
    titles.push_back(word.find('%') == std::string_view::npos ? folded(word) : "%");
    if (!among(titles.back(),
               {"namespace", "pod", "name", "node", "cpucores", "memorybytes", "swapbytes", "%"}))
      return std::nullopt;
  }
  const auto once = [&](std::string_view title) { return std::ranges::count(titles, title) == 1; };
  return once("name") && once("cpucores") && once("memorybytes") ? std::optional(titles) : std::nullopt;
}

bool is_count_of(std::string_view word, std::string_view unit) {
  return word == unmeasured ||
         (word.ends_with(unit) && parse_number<std::uint64_t>(word.substr(0, word.size() - unit.size())));
}

/// The titles of a row's columns, if it is one. The first of two names is left as "?".
std::optional<Titles> titles_by_shape(const Words& words) {
  // A name may look like an amount, but the amounts come last.
  for (std::size_t names = std::min<std::size_t>(words.size(), 3); names > 0; --names) {
    const auto has = [&](std::size_t at, std::string_view unit) {
      return names + at < words.size() && is_count_of(words[names + at], unit);
    };
    Titles titles;
    if (names == 1 && has(0, "m") && has(1, "%") && has(2, "Mi") && has(3, "%")) {
      titles = {"name", "cpucores", "%", "memorybytes", "%"};
      if (has(4, "Mi") && has(5, "%")) titles.insert(titles.end(), {"swapbytes", "%"});
    } else if (has(0, "m") && has(1, "Mi") && words[names] != unmeasured) {
      titles = {"name", "cpucores", "memorybytes"};
      if (names == 2) titles.insert(titles.begin(), "?");
      if (names == 3) titles.insert(titles.begin(), {"namespace", "pod"});
      if (has(2, "Mi")) titles.emplace_back("swapbytes");
    }
    if (titles.size() == words.size()) return titles;
  }
  return std::nullopt;
}

bool is_top_aside(std::string_view line) {
  return line.empty() || line.starts_with('#') || line.starts_with("$ ") || line.starts_with("```") ||
         line.starts_with("---") || line.starts_with("Warning: ");
}

class TopReader {
 public:
  TopReader(const std::string& file, const Snapshot& snapshot, std::vector<std::string>& warnings)
      : file_(file), warnings_(warnings) {
    for (const Pod& pod : snapshot.pods) {
      spaces_.insert(pod.space);
      pods_.insert(std::string_view(pod.name).substr(pod.name.find('/') + 1));
    }
  }

  void read_line(std::string_view line) {
    ++line_;
    if (is_top_aside(line)) return;
    const Words words = top_words(line);
    if (words.empty()) return;
    if (auto header = top_header(words)) {
      header_ = std::move(header);
    } else if (line.starts_with("____")) {
      sum_follows_ = true;
    } else if (std::exchange(sum_follows_, false)) {
      warnings_.push_back(printable(fmt::format("{}: ignored line {}, a row of totals", file_, line_)));
    } else if (const auto shape = titles_by_shape(words);
               shape && (!header_ || header_->size() == words.size())) {
      rows_.push_back({header_ ? *header_ : *shape, words, line_, time_});
    } else if (const WrittenTime date = WrittenTime::parse(line);
               date.day_first && date.day_first == date.month_first) {
      time_ = date.day_first;
    } else if (header_ && header_->size() == words.size()) {
      rows_.push_back({*header_, words, line_, time_});
    } else if (header_ || !rows_.empty()) {
      throw InputError({file_, fmt::format("line {}", line_)}, line,
                       "is not a row of kubectl top, as the lines above it are");
    }
  }

  std::vector<TopSample> finish() && {
    name_open_columns();
    std::vector<TopSample> samples;
    for (const Row& row : rows_) {
      for (const auto& [title, resource] :
           {std::pair("cpucores", "cpu"), std::pair("memorybytes", "memory")}) {
        const std::string cell = row.under(title);
        if (cell == unmeasured) continue;
        const Location where{file_, fmt::format("line {}", row.line), resource};
        if (counted_in_bytes(resource) && cell != "0" && !cell.ends_with('i'))
          throw InputError(where, cell, "lacks the Mi that kubectl top prints; is the file cut short?");
        const Amount amount = parse_amount(cell, resource, Rounding::thousandths, where);
        samples.push_back({row.part(), resource, static_cast<double>(amount), row.time, file_});
      }
    }
    return samples;
  }

 private:
  struct Row {
    Titles titles;
    Words words;
    int line = 0;
    std::optional<Timestamp> time;

    /// Empty when there is no such column.
    std::string under(std::string_view title) const {
      const auto found = std::ranges::find(titles, title);
      return found == titles.end() ? "" : std::string(words[found - titles.begin()]);
    }

    Part part() const {
      // Only nodes have percentages.
      if (!under("%").empty()) return {{Subject::Kind::node, under("name")}};
      const std::string space = under("namespace").empty() ? "" : under("namespace") + '/';
      if (under("pod").empty()) return {{Subject::Kind::pod, space + under("name")}};
      return {{Subject::Kind::pod, space + under("pod")}, under("name")};
    }
  };

  void name_open_columns() {
    int lead = 0;  // Of namespaces over pods.
    for (const Row& row : rows_) {
      if (row.titles[0] != "?") continue;
      lead += spaces_.contains(row.words[0]) && pods_.contains(row.words[1]) ? 1 : 0;
      lead -= pods_.contains(row.words[0]) ? 1 : 0;
    }
    for (Row& row : rows_) {
      if (row.titles[0] != "?") continue;
      if (lead == 0) {
        throw InputError({file_, fmt::format("line {}", row.line)}, row.words[0],
                         "may be a namespace or a pod, and the snapshot does not tell; run kubectl top "
                         "without --no-headers");
      }
      row.titles[0] = lead > 0 ? "namespace" : "pod";
    }
  }

  const std::string& file_;
  std::vector<std::string>& warnings_;
  std::set<std::string_view> spaces_;
  std::set<std::string_view> pods_;  ///< Without their namespaces.
  std::vector<Row> rows_;
  std::optional<Titles> header_;
  std::optional<Timestamp> time_;
  int line_ = 0;
  bool sum_follows_ = false;
};

}  // namespace

bool looks_like_top(std::string_view head) {
  constexpr std::size_t lines_examined = 10;
  Words lines = list_items(head, "\r\n");
  lines.resize(std::min(lines.size(), lines_examined));
  return std::ranges::any_of(lines, [](std::string_view line) {
    // A row of a CSV file may have the same cells, but not spaces alone between them.
    const bool spaced = line.find_first_of(",;|\t") == std::string_view::npos;
    return top_header(top_words(line)) || (spaced && titles_by_shape(top_words(line)));
  });
}

std::vector<TopSample> read_top(std::string_view text, const std::string& file, const Snapshot& snapshot,
                                std::vector<std::string>& warnings) {
  TopReader reader(file, snapshot, warnings);
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    reader.read_line(trimmed(text.substr(0, end)));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
  }
  return std::move(reader).finish();
}

}  // namespace stowage
