#include "formats/health/alert_files.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "formats/csv/table.hpp"
#include "formats/csv/totals.hpp"
#include "formats/document/field.hpp"
#include "formats/input/node_finder.hpp"
#include "formats/input/source.hpp"

namespace stowage {
namespace {

using Kind = JsonValue::Kind;
using State = RawAlert::State;

constexpr std::uint64_t max_alert_bytes = std::uint64_t{256} << 20;
constexpr std::string_view unknown_state =
    "is not an alert's state, such as firing, pending, resolved or suppressed";

std::optional<State> state_named(std::string_view text) {
  static const std::map<std::string, State> states = {
      {"firing", State::firing},       {"active", State::firing},
      {"unprocessed", State::firing},  {"alerting", State::firing},
      {"open", State::firing},         {"suppressed", State::suppressed},
      {"silenced", State::suppressed}, {"inhibited", State::suppressed},
      {"pending", State::quiet},       {"inactive", State::quiet},
      {"resolved", State::quiet},      {"normal", State::quiet},
      {"closed", State::quiet},        {"ok", State::quiet}};
  const auto found = states.find(folded(text));
  return found == states.end() ? std::nullopt : std::optional(found->second);
}

RawAlert read_alert(const JsonField& alert, const JsonField& labels) {
  RawAlert result;
  for (const JsonField& label : labels.members()) {
    if (label.is(Kind::null) || trimmed(label.text()).empty()) continue;
    result.labels.emplace(folded(label.key()), trimmed(label.text()));
  }
  // Prometheus's API has "state", a webhook "status", Alertmanager's API "status.state" and the ALERTS series
  // a label.
  auto state = alert.find("state");
  if (!state) state = alert.find("status");
  if (state && state->is(Kind::object)) state = state->find("state");
  if (!state) state = labels.find("alertstate");
  if (!state) return result;
  const auto known = state_named(state->text());
  if (!known) state->fail(unknown_state);
  result.state = *known;
  return result;
}

/// Descends through the envelopes that each source puts around its alerts.
void collect(const JsonField& field, std::vector<RawAlert>& alerts) {
  if (!field.is(Kind::object)) {
    for (const JsonField& item : field.items()) collect(item, alerts);
    return;
  }
  if (const auto error = field.find("error"); error && error->is(Kind::string) && !error->text().empty()) {
    error->fail("is an error from the server, where alerts should be");
  }
  for (const char* envelope : {"alerts", "data", "result"}) {
    if (const auto inner = field.find(envelope)) return collect(*inner, alerts);
  }
  auto labels = field.find("labels");
  if (!labels && field.find("value")) labels = field.find("metric");
  if (!labels || (!labels->find("alertname") && !labels->find("severity"))) {
    field.fail(
        "is not an alert, which has `labels` with an `alertname`; give Alertmanager's /api/v2/alerts or "
        "webhook, or Prometheus's /api/v1/alerts");
  }
  alerts.push_back(read_alert(field, *labels));
}

/// Looks past comments and a Markdown fence, so that JSON inside them is not refused as a broken table.
bool looks_like_json(std::string_view text) {
  while (text.starts_with("//") || text.starts_with('#') || text.starts_with("```")) {
    text = trimmed(text.substr(std::min(text.find('\n'), text.size())));
  }
  return text.starts_with('{') || text.starts_with('[') || text.starts_with("/*");
}

std::vector<RawAlert> read_table(std::string text, const std::string& file,
                                 std::vector<std::string>& warnings) {
  constexpr std::array<std::string_view, 3> severity_names = {"severity", "priority", "level"};
  CsvTable table(std::move(text), file, severity_names);
  std::map<std::string, int> columns;
  for (const std::string& name : table.header()) {
    if (!folded(name).empty()) columns.emplace(folded(name), table.require(name));
  }
  const auto severity = table.find_any(severity_names);
  columns["severity"] = severity ? *severity : table.require("severity");
  if (const auto name = table.find_any(std::to_array<std::string_view>({"alertname", "alert", "name"})))
    columns["alertname"] = *name;
  const auto state = table.find_any(std::to_array<std::string_view>({"state", "status", "alertstate"}));
  if (!table.find_any(node_column_names) && !table.find("pod")) table.require("node");

  std::vector<RawAlert> alerts;
  // A row of totals has a count where an alert has its severity, or nothing.
  const auto is_data = [&] {
    const std::string_view cell = table.text(columns["severity"]);
    return !cell.empty() && !is_summary_label(cell) &&
           !(parse_number<int>(cell) && is_summary_label(table.text(0)));
  };
  TotalRows totals(table);
  while (totals.next(warnings, is_data)) {
    RawAlert& alert = alerts.emplace_back();
    for (const auto& [label, column] : columns) {
      // "none" is a severity, and elsewhere an empty cell.
      const bool given = label == "severity" ? !table.text(column).empty() : !table.blank(column);
      if (given) alert.labels.emplace(label, table.text(column));
    }
    if (!state || table.blank(*state)) continue;
    const auto known = state_named(table.text(*state));
    if (!known) table.fail(*state, unknown_state);
    alert.state = *known;
  }
  return alerts;
}

}  // namespace

std::vector<RawAlert> read_alert_file(const std::filesystem::path& path, std::vector<std::string>& warnings) {
  const std::string file = path == "-" ? "standard input" : path.string();
  std::string text = read_text(path, max_alert_bytes);
  const std::string_view start = trimmed(text);
  if (start.empty())
    throw InputError({file}, "is empty; did the command that wrote it fail? No alerts at all is []");
  if (!looks_like_json(start)) return read_table(std::move(text), file, warnings);
  const JsonValue document = parse_json(text, file);
  std::vector<RawAlert> alerts;
  collect(JsonField(document, file), alerts);
  return alerts;
}

}  // namespace stowage
