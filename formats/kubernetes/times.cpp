#include "formats/kubernetes/times.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

namespace stowage {
namespace {

/// A pod that turned Ready this much later than its probes explain had been Ready before.
constexpr std::int64_t longest_warm_up = std::int64_t{30} * 60;

/// Containers that started this long after scheduling were not being pulled and initialised all that time.
constexpr std::int64_t longest_preparation = std::int64_t{6} * 3600;

constexpr std::array<std::pair<std::string_view, double>, 7> duration_units = {
    {{"h", 3600}, {"m", 60}, {"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"\u00b5s", 1e-6}, {"ns", 1e-9}}};

std::optional<Timestamp> true_since(Field status, std::string_view type) {
  const auto condition = find_condition(status, type);
  if (!condition || !is_true(*condition)) return std::nullopt;
  return (*condition)["lastTransitionTime"].time();
}

/// The longest that any container's probes are set to wait.
std::int64_t probe_allowance(Field spec) {
  std::int64_t longest = 0;
  for (const Field container : spec["containers"].items()) {
    std::int64_t seconds = container["readinessProbe"]["initialDelaySeconds"].integer(0);
    if (const Field probe = container["startupProbe"]) {
      seconds += probe["initialDelaySeconds"].integer(0);
      seconds += std::int64_t{probe["periodSeconds"].integer(10)} * probe["failureThreshold"].integer(3);
    }
    longest = std::max(longest, seconds);
  }
  return longest;
}

}  // namespace

std::optional<Field> find_condition(Field status, std::string_view type) {
  for (const Field condition : status["conditions"].items()) {
    if (condition["type"].text() == type) return condition;
  }
  return std::nullopt;
}

bool is_true(Field condition) {
  const Field status = condition["status"];
  return status.text() != "Unknown" && status.flag();
}

std::pair<Timestamp, std::uint64_t> age_of(Field metadata) {
  const std::string_view text = metadata["resourceVersion"].text();
  std::uint64_t version = 0;
  std::from_chars(text.data(), text.data() + text.size(), version);
  return {metadata["creationTimestamp"].time().value_or(0), version};
}

Timestamp latest_past_time(Field object) {
  Timestamp latest = 0;
  const auto note = [&](Field field) { latest = std::max(latest, field.time().value_or(0)); };
  const Field status = object["status"];
  note(object["metadata"]["creationTimestamp"]);
  note(status["startTime"]);
  note(status["lastPhaseTransitionTime"]);
  for (const Field taint : object["spec"]["taints"].items()) note(taint["timeAdded"]);
  for (const Field condition : status["conditions"].items()) {
    for (const std::string_view key : {"lastTransitionTime", "lastHeartbeatTime", "lastProbeTime"}) {
      note(condition[key]);
    }
  }
  for (const std::string_view list : {"containerStatuses", "initContainerStatuses"}) {
    for (const Field container : status[list].items()) {
      note(container["state"]["running"]["startedAt"]);
      note(container["state"]["terminated"]["finishedAt"]);
      note(container["lastState"]["terminated"]["finishedAt"]);
    }
  }
  return latest;
}

std::int64_t start_up_seconds(Field spec, Field status, int restarts) {
  const auto ready = true_since(status, "Ready");
  auto scheduled = true_since(status, "PodScheduled");
  if (!scheduled) scheduled = status["startTime"].time();
  if (!ready || !scheduled) return 0;

  Timestamp started = *scheduled;
  for (const Field container : status["containerStatuses"].items()) {
    started = std::max(started, container["state"]["running"]["startedAt"].time().value_or(0));
  }
  std::int64_t preparation = started - *scheduled;
  if (restarts > 0 || preparation > longest_preparation) preparation = 0;
  std::int64_t warm_up = std::max<std::int64_t>(*ready - started, 0);
  if (warm_up > longest_warm_up && warm_up > longest_warm_up + probe_allowance(spec)) warm_up = 0;
  return preparation + warm_up;
}

std::optional<std::int64_t> parse_duration(std::string_view text) {
  constexpr double longest = 1e10;
  if (text.empty()) return std::nullopt;
  double seconds = 0;
  while (!text.empty()) {
    double count = 0;
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), count, std::chars_format::fixed);
    text.remove_prefix(end - text.data());
    const std::string_view name = text.substr(0, text.find_first_of("0123456789."));
    text.remove_prefix(name.size());
    const auto* unit = std::ranges::find(duration_units, name, [](const auto& each) { return each.first; });
    if (error != std::errc{} || unit == duration_units.end() || !(count >= 0)) return std::nullopt;
    seconds += count * unit->second;
  }
  if (seconds > longest) return std::nullopt;
  return static_cast<std::int64_t>(std::ceil(seconds));
}

}  // namespace stowage
