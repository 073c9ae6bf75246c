#include "formats/usage/replies.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "formats/csv/tally.hpp"
#include "formats/kubernetes/field.hpp"
#include "formats/kubernetes/json_splitter.hpp"
#include "formats/usage/completeness.hpp"
#include "formats/usage/metric_labels.hpp"
#include "formats/usage/query.hpp"
#include "formats/usage/written_time.hpp"
#include "formats/yaml/yaml_to_json.hpp"

namespace stowage {
namespace {

/// Finds the query of each result, which may stand after its series.
class QueryFinder final : public JsonSplitter::Handler {
 public:
  explicit QueryFinder(const std::string& file) : parser_(file) {}

  std::vector<Query> queries;

  void begin_items(std::string& /*head*/, std::size_t /*line*/) override {}
  void begin_result() override { ++results_; }
  void item(std::string& /*json*/, std::size_t /*line*/) override {}
  void document(std::string& json, std::size_t line) override {
    if (queries.size() == results_) return;
    const Field reply = parser_.parse(json, fmt::format("object at line {}", line));
    const Field text = reply.peek("data").peek("query") ? reply["data"]["query"] : reply.peek("query");
    queries.resize(results_, text ? Query::scan(text.text()) : Query{});
  }

 private:
  JsonParser parser_;
  std::size_t results_ = 0;
};

class ReplyReader final : public JsonSplitter::Handler {
 public:
  /// `queries` has one for each result that the splitter will split.
  ReplyReader(const MetricHints& hints, Collector& collector, std::vector<std::string>& warnings,
              std::vector<Query> queries = {})
      : hints_(hints),
        collector_(collector),
        warnings_(warnings),
        parser_(hints.file()),
        queries_(std::move(queries)) {}

  void begin_items(std::string& /*head*/, std::size_t /*line*/) override { position_.reset(); }
  void begin_result() override {
    ++results_;
    position_ = 0;
  }
  void item(std::string& json, std::size_t line) override {
    if (!position_) return document(json, line);
    read(parser_.parse(json, fmt::format("object at line {}, result[{}]", line, (*position_)++)),
         queries_.at(results_ - 1));
  }
  void document(std::string& json, std::size_t line) override {
    position_.reset();
    read(parser_.parse(json, fmt::format("object at line {}", line)), {});
  }

  void finish() const {
    const std::string advice =
        "name no pod, workload or node; keep such labels in the query, as in sum by (namespace, pod) or by "
        "(node)";
    if (unnamed_.count() > 0 && named_ == 0) {
      std::vector<std::string> reason;
      unnamed_.warn(reason, "its series " + advice + ". Their labels are");
      throw InputError({hints_.file()}, reason.front());
    }
    if (2 * rising_ > unlabelled_) {
      throw InputError({hints_.file()},
                       "has values that only rise, like a raw counter; give --usage cpu_seconds=FILE to have "
                       "them rated, or cpu_cores=FILE if they are rates");
    }
    unnamed_.warn(warnings_, fmt::format("{}: ignored series that {}", hints_.file(), advice));
    if (more_pages_)
      warnings_.push_back(
          printable(hints_.file() + ": may be partial, as it ends before its list's last page"));
    with_nan_.warn(warnings_, hints_.file() + ": took NaN for a gap in");
  }

 private:
  void read(Field value, Query query) {
    if (!value) return;
    if (value.is_list()) {
      for (const Field each : value.items()) read(each, query);
      return;
    }
    if (value.peek("metric")) return read_series(value, query);
    if (value.peek("timestamp") && (value.peek("usage") || value.peek("containers")))
      return read_metrics(value);
    refuse_failure(value);
    if (value.peek("query")) query = Query::scan(value["query"].text());
    check_whole(value);
    if (const Field type = value.peek("resultType");
        type && type.text() != "matrix" && type.text() != "vector") {
      type.refuse("holds no series; use a range query");
    }
    for (const std::string_view key : {"data", "result", "items"}) {
      if (value.peek(key)) return read(value[key], query);
    }
    // Go writes an empty list as null.
    if (value.peek("resultType") || value.peek("kind").text().ends_with("MetricsList")) return;
    value.refuse("is neither a Prometheus result nor a metrics.k8s.io reply");
  }

  void check_whole(Field reply) {
    const Completeness completeness = completeness_of(reply);
    if (completeness.partial) {
      reply["isPartial"].refuse(
          "marks a partial reply, which would make load look lower than it is; fetch it again once all of "
          "the "
          "server's storage answers");
    }
    for (const std::string& warning : completeness.warnings) {
      std::string told =
          printable(fmt::format("{}: may be partial. Prometheus warned: {:.300}", hints_.file(), warning));
      if (told_.insert(told).second) warnings_.push_back(std::move(told));
    }
    if (reply.peek("items")) more_pages_ = !reply.peek("metadata").peek("continue").text().empty();
  }

  static void refuse_failure(Field value) {
    const Field status = value.peek("status");
    if (!status || status.is_object() || folded(status.text()) == "success") return;
    for (const std::string_view key : {"error", "message", "error_message", "status"}) {
      if (value[key]) value[key].refuse("is an error from the server, where usage should be");
    }
  }

  void read_metrics(Field object) {
    const std::string name(object["metadata"]["name"].required_text());
    const std::string space(object["metadata"]["namespace"].text());
    const std::string full_name = space.empty() ? name : space + '/' + name;
    object.name_object(full_name);
    const auto time = object["timestamp"].time();
    if (!time || !is_plausible_time(*time)) object["timestamp"].refuse("is not the time of a sample");
    const auto add = [&](const Part& part, Field usage) {
      for (const Field field : usage.members()) {
        const std::string resource(field.key());
        const auto amount = field.quantity().amount(resource, Rounding::thousandths);
        if (!amount) field.refuse("is too large");
        collector_.add(part, resource, hints_.file(), {{*time, static_cast<double>(*amount)}}, false);
      }
    };
    add({{Subject::Kind::node, name}}, object["usage"]);
    for (const Field container : object["containers"].items()) {
      add({{Subject::Kind::pod, full_name}, std::string(container["name"].required_text())},
          container["usage"]);
    }
  }

  /// Prometheus drops a series' name once a function has changed its values, so a name that is there is true.
  std::optional<Metric> stated_metric(const Labels& labels, const Query& query) const {
    const auto name = labels.find("__name__");
    const bool has_name = name != labels.end();
    auto metric = has_name ? Metric::in(name->second) : query.metric;
    if (!has_name && query.averages_cores) {
      throw InputError({hints_.file()},
                       "has a query that averages over a node's cores, which gives a share and "
                       "not cores; use sum in place of avg");
    }
    if (!has_name && query.computed) metric.reset();
    if (hints_.given()) return metric;
    if (has_name && !metric)
      hints_.ask(fmt::format("has the metric \"{:.100}\", of no known resource", name->second));
    if (!has_name && query.computed) hints_.ask("has a query with arithmetic, which may change the unit");
    if (metric && !metric->objection.empty()) {
      hints_.ask(fmt::format("has a metric with \"{}\" in its name, which is not an amount used",
                             metric->objection));
    }
    return metric;
  }

  Metric metric_of(const std::optional<Metric>& stated) const {
    if (!stated) return hints_.fallback(warnings_);
    if (!hints_.given()) return *stated;
    Metric metric = *hints_.given();
    if (kind_of(metric.column.resource) != kind_of(stated->column.resource)) {
      throw InputError({hints_.file()}, fmt::format("measures {}, but was given as {}",
                                                    stated->column.resource, metric.column.resource));
    }
    if (!metric.column.unit) metric.column.unit = stated->column.unit;
    metric.counter = stated->counter;
    return metric;
  }

  std::vector<UsageSample> samples_of(Field series, double scale, std::string_view name) {
    if (!series["values"] && !series["value"]) series["values"].refuse("is missing");
    std::vector<UsageSample> samples;
    const std::vector<Field> points =
        series["values"] ? series["values"].items() : std::vector{series["value"]};
    for (const Field point : points) {
      const std::vector<Field> pair = point.items();
      if (pair.size() != 2) point.refuse("is not a time and a value");
      const auto time = time_from_epoch(pair[0].number());
      if (!time) pair[0].refuse("is not a time in seconds since 1970");
      const double amount = pair[1].number() * scale;
      if (amount < 0) pair[1].refuse("is negative");
      if (amount > static_cast<double>(max_amount)) pair[1].refuse("is too large");
      if (!std::isnan(amount)) samples.push_back({*time, amount});
    }
    if (samples.size() < points.size()) with_nan_.add(name);
    return samples;
  }

  void read_series(Field series, const Query& query) {
    const Labels labels = series["metric"].labels();
    const auto part = part_labelled(labels, query.sums);
    if (!part) {
      std::string shown;
      for (const auto& [key, value] : labels)
        shown += fmt::format("{}{}={}", shown.empty() ? "" : " ", key, value);
      return unnamed_.add(shown);
    }
    ++named_;
    const auto stated = stated_metric(labels, query);
    const Metric metric = metric_of(stated);
    std::vector<UsageSample> samples = samples_of(series, metric.scale(), part->subject.name);
    const bool stated_unit = hints_.given() && hints_.given()->column.unit;
    if (!stated && !stated_unit && !metric.counter && metric.column.resource == "cpu") {
      ++unlabelled_;
      rising_ += looks_like_counter(samples) ? 1 : 0;
    }
    if (is_idle_mode(labels)) return;
    collector_.add(*part, metric.column.resource, hints_.file(), std::move(samples), metric.counter);
  }

  const MetricHints& hints_;
  Collector& collector_;
  std::vector<std::string>& warnings_;
  JsonParser parser_;
  std::vector<Query> queries_;
  std::size_t results_ = 0;
  std::optional<std::size_t> position_;  ///< Of the next series, inside a result that is split.
  Tally unnamed_;
  Tally with_nan_;
  std::set<std::string> told_;
  bool more_pages_ = false;
  int named_ = 0;
  int unlabelled_ = 0;  ///< Series of cpu that nothing shows to be rates, and those of them that only rise.
  int rising_ = 0;
};

void split_results(const std::filesystem::path& path, JsonSplitter::Handler& handler) {
  Source source(path);
  JsonSplitter splitter(source.name(), handler, true);
  for (auto text = source.next(); !text.empty(); text = source.next()) splitter.feed(text);
  splitter.finish();
}

}  // namespace

void read_long_replies(const std::filesystem::path& path, const MetricHints& hints, Collector& collector,
                       std::vector<std::string>& warnings) {
  QueryFinder finder(hints.file());
  split_results(path, finder);
  ReplyReader reader(hints, collector, warnings, std::move(finder.queries));
  split_results(path, reader);
  reader.finish();
}

void read_replies(Source& source, bool json, const MetricHints& hints, Collector& collector,
                  std::vector<std::string>& warnings) {
  ReplyReader reader(hints, collector, warnings);
  JsonSplitter splitter(source.name(), reader);
  const auto feed = [&](std::string_view text) { splitter.feed(text); };
  if (!json) stream_yaml_as_json(source, YamlScalars::text, feed);
  for (auto text = source.next(); !text.empty(); text = source.next()) feed(text);
  splitter.finish();
  reader.finish();
}

}  // namespace stowage
