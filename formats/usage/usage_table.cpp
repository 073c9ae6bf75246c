#include "formats/usage/usage_table.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <unordered_map>

#include "base/text.hpp"
#include "formats/csv/tally.hpp"
#include "formats/csv/totals.hpp"
#include "formats/usage/metric_labels.hpp"
#include "formats/usage/time_column.hpp"

namespace stowage {
namespace {

struct Column {
  Part part;
  Metric metric;
  std::vector<UsageSample> samples;
};

/// "Pod Name" is "pod_name".
std::string label_key(std::string_view title) {
  std::string key = lower_case(title);
  std::ranges::replace_if(
      key, [](char letter) { return letter == ' ' || letter == '-' || letter == '.'; }, '_');
  return key;
}

class TableReader {
 public:
  TableReader(CsvTable& table, const MetricHints& hints, std::vector<std::string>& warnings)
      : table_(table), times_(table), totals_(table), hints_(hints), warnings_(warnings) {}

  void read(Collector& collector) {
    trimmer_ = collector.trimmer().apart();
    const auto names_subjects = [](const std::string& title) {
      return std::ranges::count(subject_labels(), label_key(title)) > 0;
    };
    const bool labelled = std::ranges::any_of(table_.header(), names_subjects);
    if (!labelled) name_ = first_of({"name", "series"});
    if (labelled || name_) {
      read_long();
    } else {
      read_wide();
    }
    collector.trimmer().join(trimmer_);
    Tally rising;
    for (Column& each : series_) {
      const std::string& resource = each.metric.column.resource;
      const bool could_be_counter = resource == "cpu" && !each.metric.counter && !each.metric.column.unit;
      if (could_be_counter && looks_like_counter(each.samples)) rising.add(each.part.subject.name);
      collector.add(each.part, resource, table_.file(), std::move(each.samples), each.metric.counter);
    }
    rising.warn(warnings_,
                table_.file() +
                    ": read as cores, though they only rise (give a counter as --usage cpu_seconds=FILE)");
  }

 private:
  std::optional<int> first_of(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
      if (const auto column = table_.find(name)) return column;
    }
    return std::nullopt;
  }

  bool next_row() {
    return totals_.next(warnings_, [&] { return times_.has_time(); });
  }

  bool holds_data(int column) const { return !times_.includes(column) && !table_.header()[column].empty(); }

  void add_sample(Column& series, int column, Timestamp time) {
    series.samples.push_back(
        {time, static_cast<double>(series.metric.column.read(table_, column, Round::up))});
    trimmer_.count(1);
    if (!trimmer_.due()) return;
    std::vector<GatheredSamples> all;
    all.reserve(series_.size());
    for (Column& each : series_) all.push_back({&each.samples, each.metric.counter});
    trimmer_.trim(all);
  }

  /// The option adds a unit that the table's own name for the resource lacks.
  Metric with_given_unit(Metric metric) const {
    const auto& given = hints_.given();
    if (!given || given->column.resource != metric.column.resource || metric.column.unit) return metric;
    metric.column.unit = given->column.unit;
    metric.counter |= given->counter;
    return metric;
  }

  Column wide_column(int column) const {
    const std::string& title = table_.header()[column];
    const auto labels = parse_series_name(title);
    if (!labels) return {{{Subject::Kind::any, title}}, hints_.fallback(warnings_)};
    const auto part = part_labelled(*labels, false);
    if (!part) throw InputError(table_.where_named(column), title, "names no pod, workload or node");
    const auto name = labels->find("__name__");
    const auto metric = name == labels->end() ? std::nullopt : Metric::in(name->second);
    return {*part,
            metric && metric->objection.empty() ? with_given_unit(*metric) : hints_.fallback(warnings_)};
  }

  /// For each column, whether it has text and never a number. Reads no further than it must, and rewinds.
  std::vector<bool> columns_of_notes() {
    std::vector<bool> notes(table_.header().size());
    std::vector<int> open(notes.size());
    std::iota(open.begin(), open.end(), 0);
    std::erase_if(open, [&](int column) { return !holds_data(column); });
    while (!open.empty() && table_.next()) {
      std::erase_if(open, [&](int column) {
        if (table_.blank(column)) return false;
        notes[column] = !parse_measure(table_.text(column), '.') && !parse_measure(table_.text(column), ',');
        return !notes[column];
      });
    }
    table_.rewind();
    return notes;
  }

  void read_wide() {
    const std::vector<bool> notes = columns_of_notes();
    Tally ignored;
    std::vector<int> columns;
    for (int column = 0; column < std::ssize(table_.header()); ++column) {
      if (notes[column]) ignored.add(table_.header()[column]);
      if (!holds_data(column) || notes[column]) continue;
      const auto labels = parse_series_name(table_.header()[column]);
      if (labels && is_idle_mode(*labels)) continue;
      columns.push_back(column);
      series_.push_back(wide_column(column));
    }
    ignored.warn(warnings_, table_.file() + ": ignored columns without a number");
    while (next_row()) {
      const Timestamp time = times_.read();
      for (std::size_t i = 0; i < columns.size(); ++i) {
        if (!table_.blank(columns[i])) add_sample(series_[i], columns[i], time);
      }
    }
  }

  void find_long_columns() {
    resource_ = first_of({"resource", "metric", "__name__"});
    unit_ = first_of({"unit", "units"});
    const auto value = first_of({"value", "usage", "used", "amount"});
    Tally ignored;
    for (int column = 0; column < std::ssize(table_.header()); ++column) {
      if (!holds_data(column) || column == resource_ || column == unit_ || column == name_) continue;
      const std::string& title = table_.header()[column];
      if (is_known_label(label_key(title))) {
        labels_.push_back(column);
      } else if (value ? column == value : Metric::in(title) && Metric::in(title)->objection.empty()) {
        values_.push_back(column);
      } else {
        ignored.add(title);
      }
    }
    titled_ = !value;
    if (values_.empty()) {
      throw InputError({table_.file()},
                       "has no column of usage; name one value, or after its resource and unit, "
                       "as in cpu_milli or memory_mib. A percentage cannot be read");
    }
    ignored.warn(warnings_, table_.file() + ": ignored columns that are not usage");
  }

  Part part_of_row() const {
    Labels labels;
    for (const int column : labels_) {
      if (!table_.blank(column)) labels[label_key(table_.header()[column])] = table_.text(column);
    }
    if (name_) labels["pod"] = table_.name(*name_);
    auto part = part_labelled(labels, false);
    if (!part) {
      // A pod may be called "unknown". If none is, its series is ignored with a warning.
      for (const int column : labels_) labels[label_key(table_.header()[column])] = table_.text(column);
      part = part_labelled(labels, false);
    }
    if (!part)
      throw InputError({table_.file(), fmt::format("line {}", table_.line())},
                       "names no pod, workload or node");
    if (name_) part->subject.kind = Subject::Kind::any;
    if (is_idle_mode(labels)) part->subject.name.clear();
    return *part;
  }

  Metric metric_of_row(int column) const {
    const bool has_name = titled_ || resource_;
    Metric metric = has_name ? Metric::named(titled_ ? table_.header()[column] : table_.name(*resource_))
                             : hints_.fallback(warnings_);
    if (!metric.objection.empty()) table_.fail(*resource_, "is not an amount used");
    if (unit_ && !table_.blank(*unit_)) {
      const Metric with_unit =
          Metric::named(fmt::format("{} {}", metric.column.resource, table_.text(*unit_)));
      if (!with_unit.column.unit && !with_unit.counter)
        table_.fail(*unit_, "is no unit of " + metric.column.resource);
      return with_unit;
    }
    return with_given_unit(metric);
  }

  void read_long() {
    find_long_columns();
    std::vector<int> keys = labels_;
    for (const auto& column : {name_, resource_, unit_}) {
      if (column) keys.push_back(*column);
    }
    std::unordered_map<std::string, std::size_t> first_series;
    std::string key;
    while (next_row()) {
      key.clear();
      for (const int column : keys) key.append(table_.text(column)).push_back('\0');
      const auto [entry, fresh] = first_series.try_emplace(key, series_.size());
      for (std::size_t i = 0; fresh && i < values_.size(); ++i)
        series_.push_back({part_of_row(), metric_of_row(values_[i])});
      const Timestamp time = times_.read();
      for (std::size_t i = 0; i < values_.size(); ++i) {
        Column& series = series_[entry->second + i];
        if (!table_.blank(values_[i]) && !series.part.subject.name.empty())
          add_sample(series, values_[i], time);
      }
    }
  }

  CsvTable& table_;
  TimeColumn times_;
  TotalRows totals_;
  const MetricHints& hints_;
  std::vector<std::string>& warnings_;
  std::deque<Column> series_;
  WindowTrimmer trimmer_;

  // A long table's columns.
  std::vector<int> labels_;
  std::vector<int> values_;
  bool titled_ = false;  ///< The values' columns are named after their resources.
  std::optional<int> name_;
  std::optional<int> resource_;
  std::optional<int> unit_;
};

}  // namespace

void read_usage_table(std::string text, const MetricHints& hints, Collector& collector,
                      std::vector<std::string>& warnings) {
  CsvTable table(std::move(text), hints.file(), TimeColumn::names());
  TableReader(table, hints, warnings).read(collector);
}

void read_usage_table(const LongTable& text, const MetricHints& hints, Collector& collector,
                      std::vector<std::string>& warnings) {
  CsvTable table(text, hints.file(), TimeColumn::names());
  TableReader(table, hints, warnings).read(collector);
}

}  // namespace stowage
