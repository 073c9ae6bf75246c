#include "service/api/metrics.hpp"

#include <fmt/format.h>

namespace stowage::service {
namespace {

std::string escaped(std::string_view value) {
  std::string text;
  for (const char letter : value) {
    if (letter == '\\' || letter == '"' || letter == '\n') text += '\\';
    text += letter == '\n' ? 'n' : letter;
  }
  return text;
}

void add_head(std::string& text, std::string_view name, std::string_view help) {
  text += fmt::format("# HELP stowage_{0} {1}\n# TYPE stowage_{0} gauge\n", name, help);
}

void add_counts(std::string& text, std::string_view name, std::string_view help,
                std::span<const std::string_view> states, std::span<const std::int64_t> counts) {
  add_head(text, name, help);
  for (std::size_t at = 0; at < states.size(); ++at)
    text += fmt::format("stowage_{}{{state=\"{}\"}} {}\n", name, states[at], counts[at]);
}

bool is_whole(const LoopView& loop) {
  return loop.last_applied && loop.last_applied->state == RoundState::applied;
}

/// `value_of` gives none for a loop that has no such figure yet.
void add_loop_metrics(std::string& text, const std::vector<LoopView>& loops, Time now) {
  using Value = std::optional<double>;
  using View = const LoopView&;
  const auto add = [&](std::string_view name, std::string_view help,
                       const std::function<Value(View)>& value_of) {
    add_head(text, name, help);
    for (const LoopView& loop : loops) {
      if (const Value value = value_of(loop))
        text += fmt::format("stowage_{}{{cluster=\"{}\"}} {}\n", name, escaped(loop.cluster), *value);
    }
  };
  const auto is_in = [](View loop, RoundState state) { return loop.latest && loop.latest->state == state; };
  add("loop_paused", "1 while it is paused.", [](View loop) { return loop.ledger.is_paused(); });
  add("loop_stopped", "1 while it has stopped itself.",
      [](View loop) { return !loop.why_stopped().empty(); });
  add("loop_waiting", "1 while its plan waits for approval.",
      [&](View loop) { return is_in(loop, RoundState::waiting); });
  add("loop_applying", "1 while its plan is being applied.",
      [&](View loop) { return is_in(loop, RoundState::applying); });
  add("loop_rivals", "Other tools that also consolidate, or may.",
      [](View loop) { return loop.ledger.rivals.size(); });
  add("loop_moves_in_a_day", "The moves of the last 24 hours.",
      [&](View loop) { return loop.ledger.moves_in_a_day(now); });
  add("loop_round_age_seconds", "Since its last round.",
      [&](View loop) { return loop.latest ? Value((now - loop.latest->until).count()) : Value(); });
  add("loop_round_seconds", "How long its last round took to decide.",
      [](View loop) { return loop.latest ? Value(loop.latest->took.count()) : Value(); });
  add("loop_price", "The cluster's price for an hour, at its last round.",
      [](View loop) { return loop.latest ? Value(loop.latest->price) : Value(); });
  add("loop_saving_on_offer", "For an hour, by a plan that is advised or waits for approval.",
      [&](View loop) {
        return is_in(loop, RoundState::advised) || is_in(loop, RoundState::waiting)
                   ? loop.latest.value().promised
                   : 0;
      });
  add("loop_saving_promised", "For an hour, by the last plan, if it was applied in full.",
      [](View loop) { return is_whole(loop) ? Value(loop.last_applied.value().promised) : Value(); });
  add("loop_saving_seen", "For an hour, after that plan.",
      [](View loop) { return is_whole(loop) ? loop.last_applied.value().seen : Value(); });
}

}  // namespace

std::string metrics_of(Engine& engine, Time now) {
  std::string text;
  add_counts(text, "jobs", "Jobs by state.", job_states, engine.store.job_counts());
  add_counts(text, "plans", "Plans by state.", plan_states, engine.store.plan_counts());
  add_head(text, "queue_limit", "The most jobs that may be queued, blocked or pending.");
  text += fmt::format("stowage_queue_limit {}\n", engine.policy.max_queued);

  const std::vector<ClusterView> clusters = engine.clusters.views(now);
  const auto add = [&](std::string_view name, std::string_view help, bool needs_state, auto value_of) {
    add_head(text, name, help);
    for (const ClusterView& each : clusters) {
      if (needs_state && !each.has_state) continue;
      text += fmt::format("stowage_{}{{cluster=\"{}\",region=\"{}\"}} {}\n", name,
                          escaped(each.standing.name), escaped(each.standing.region), value_of(each));
    }
  };
  using View = const ClusterView&;
  add("cluster_stale", "1 if it has not reported in time.", false,
      [](View each) { return each.stale ? 1 : 0; });
  add("cluster_submissions", "Those assigned to it and not finished.", false,
      [](View each) { return each.unfinished; });
  add("cluster_report_age_seconds", "Since its last report.", true,
      [&](View each) { return (now - *each.reported).count(); });
  add("cluster_nodes", "Its nodes.", true, [](View each) { return each.standing.nodes; });
  add("cluster_health", "The mean health of its nodes, from 0 to 1.", true,
      [](View each) { return each.standing.health; });
  add("cluster_load", "The load of the busier of cpu and memory.", true,
      [](View each) { return each.standing.load; });
  add("cluster_room", "The free share of the scarcer of cpu and memory.", true,
      [](View each) { return each.standing.room; });
  if (engine.policy.loop) add_loop_metrics(text, engine.loops.views(), now);
  return text;
}

}  // namespace stowage::service
