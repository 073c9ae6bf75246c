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

}  // namespace

std::string metrics_of(Engine& engine, Time now) {
  std::string text;
  add_counts(text, "jobs", "Jobs by state.", job_states, engine.store.job_counts());
  add_counts(text, "plans", "Recovery and rebalancing plans by state.", plan_states,
             engine.store.plan_counts());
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
  return text;
}

}  // namespace stowage::service
