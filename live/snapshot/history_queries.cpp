#include "live/snapshot/history_queries.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace stowage {

std::vector<HistoryQuery> history_queries(const PrometheusSource& source, Depth depth) {
  const auto window = std::max<std::chrono::seconds>(source.step, std::chrono::minutes(5)).count();
  const auto select = [&](std::string_view metric, std::string_view more = "") {
    return fmt::format(R"({}{{namespace!="",pod!="",container!="",container!="POD"{}{}{}}})", metric, more,
                       source.matchers.empty() ? "" : ",", source.matchers);
  };
  const auto over = [&](std::string_view function, const std::string& series, int windows = 1) {
    return fmt::format("{}({}[{}s])", function, series, window * windows);
  };
  // A container has two series when its kubelet is scraped twice, and for a while after it restarts.
  const auto each = [](const std::string& series) {
    return fmt::format("max by (namespace, pod, container) ({})", series);
  };
  const std::string cpu = each(over("rate", select("container_cpu_usage_seconds_total")));
  const std::string memory = select("container_memory_working_set_bytes");
  if (depth == Depth::pods) {
    return {{"Usage", "cpu", "cpu", fmt::format("sum by (namespace, pod) ({})", cpu)},
            {"Usage", "memory", "memory", fmt::format("sum by (namespace, pod) ({})", each(memory))}};
  }

  // Where kube-state-metrics' labels are not honoured, `pod` is its own.
  const auto state = [&](std::string_view function, std::string_view metric, std::string_view more,
                         int windows) {
    return each(over(function, select(metric, fmt::format(R"(,exported_pod=""{})", more)), windows));
  };
  constexpr std::string_view oom = R"(,reason="OOMKilled")";
  // The last reason stays for as long as the pod does, so it is a new kill only beside a restart.
  const std::string killed =
      fmt::format("({} > 0 or ({} > 0 and {} > 0) or {} > 0)",
                  state("max_over_time", "kube_pod_container_status_terminated_reason", oom, 1),
                  state("max_over_time", "kube_pod_container_status_last_terminated_reason", oom, 1),
                  state("changes", "kube_pod_container_status_restarts_total", "", 2),
                  each(over("increase", select("container_oom_events_total"))));
  const std::string limit =
      state("max_over_time", "kube_pod_container_resource_limits", R"(,resource="memory")", 1);
  return {{"Usage", "cpu", "cpu", cpu},
          {"Usage", "memory", "memory", each(over("max_over_time", memory))},
          {"OomKills", "memory", "OOM kills", fmt::format("({1} and {0}) or 0 * {0}", killed, limit)},
          {"Throttling", "cpu", "throttling",
           fmt::format("{} / ({} > 0) > 0.1",
                       each(over("rate", select("container_cpu_cfs_throttled_periods_total"))),
                       each(over("rate", select("container_cpu_cfs_periods_total"))))}};
}

}  // namespace stowage
