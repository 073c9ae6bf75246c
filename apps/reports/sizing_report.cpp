#include "apps/reports/sizing_report.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "apps/text/wording.hpp"
#include "base/phrases.hpp"

namespace stowage {
namespace {

constexpr std::size_t changes_shown = 20;

/// "250m", "1.5" or "512Mi", as in a manifest, but rounded.
std::string size_text(std::string_view resource, double amount) {
  if (resource == "cpu")
    return amount < 999.5 && amount > 0 ? fmt::format("{:.0f}m", amount)
                                        : fmt::format("{:g}", std::round(amount / 10) / 100);
  const double mebibytes = amount / (1 << 20);
  return mebibytes < 1023.5 ? fmt::format("{:.0f}Mi", mebibytes)
                            : fmt::format("{:g}Gi", std::round(mebibytes / 102.4) / 10);
}

std::string size_change(std::string_view resource, Amount today, Amount advised) {
  const std::string before = today == 0 ? "none" : size_text(resource, static_cast<double>(today));
  return today == advised
             ? before
             : fmt::format("{} to {}", before, size_text(resource, static_cast<double>(advised)));
}

std::string container_title(const WorkloadAdvice& workload, const ContainerAdvice& container) {
  return workload.containers.size() == 1 ? workload.name
                                         : fmt::format("{} {}", workload.name, container.name);
}

void add_request_totals(Page& page, const SizingAdvice& advice, const SizingPolicy& policy) {
  Rows rows = {{"", "mean use", "requested", "advised", "risk", "over in the back-test"}};
  for (std::size_t at = 0; at < sized_resources.size(); ++at) {
    std::array<double, 3> sums{};
    for (const WorkloadAdvice& workload : advice.workloads) {
      const auto replicas = static_cast<double>(workload.pods.size());
      for (const ContainerAdvice& container : workload.containers) {
        if (container.role == Container::Role::init) continue;
        const RequestAdvice& request = container.requests[at];
        sums[0] += replicas * request.evidence.mean;
        sums[1] += replicas * static_cast<double>(request.today);
        sums[2] += replicas * static_cast<double>(request.advised);
      }
    }
    std::vector<std::string>& row = rows.emplace_back(1, sized_resources[at]);
    for (const double sum : sums) row.push_back(size_text(sized_resources[at], sum));
    const Caution& caution = advice.caution[at];
    row.push_back(percent(policy.risk[at]));
    row.push_back(caution.days_tested == 0
                      ? "not tested: it takes 3 days"
                      : fmt::format("{} of the {}", percent(caution.over), risk_bases[at]));
  }
  page.gap();
  page.table("lrrrrl", std::move(rows));
}

std::string reason_to_raise(const RequestAdvice& request, std::size_t resource) {
  std::string why = request.note;
  if (why.empty())
    why = fmt::format("over it {} of the {}", percent(request.evidence.over_today, 0), risk_bases[resource]);
  if (request.limit != request.today_limit)
    why += "; limit " + size_change(sized_resources[resource], request.today_limit, request.limit);
  return why;
}

void add_size_changes(Page& page, const SizingAdvice& advice, Money money) {
  Rows saving;
  Rows growing;
  double largest = 0;
  for (const WorkloadAdvice& workload : advice.workloads)
    largest = std::max(largest, std::abs(workload.saving));
  for (const WorkloadAdvice& workload : advice.workloads) {
    bool is_first = true;
    for (const ContainerAdvice& container : workload.containers) {
      if (!container.changes()) continue;
      std::vector<std::string>& row = saving.emplace_back(
          std::vector{container_title(workload, container), std::to_string(workload.pods.size())});
      for (std::size_t at = 0; at < sized_resources.size(); ++at) {
        const RequestAdvice& request = container.requests[at];
        const std::string change = size_change(sized_resources[at], request.today, request.advised);
        row.push_back(change);
        row.push_back(request.evidence.hours > 0 ? size_text(sized_resources[at], request.evidence.peak)
                                                 : "");
        if (request.advised <= request.today) continue;
        growing.push_back({row[0], sized_resources[at], change, reason_to_raise(request, at)});
      }
      row.push_back(std::exchange(is_first, false) ? money.cell(workload.saving, largest) : "");
    }
  }
  if (saving.empty()) return;
  page.section(fmt::format("The changes, by what each workload is estimated to save {}:",
                           money.is_real() ? "a month" : "in relative units"));
  page.excerpt("lrrrrrr", {"workload", "pods", "cpu", "peak", "memory", "peak", "saves"}, std::move(saving),
               changes_shown);
  if (growing.empty()) return;
  page.section("Requests that are too small:");
  page.excerpt("llrl", {"workload", "", "request", "because"}, std::move(growing));
}

/// Whatever became of the advice.
void add_oom_kills(Page& page, const SizingAdvice& advice) {
  Rows rows;
  for (const WorkloadAdvice& workload : advice.workloads) {
    for (const ContainerAdvice& container : workload.containers) {
      if (!container.oom_killed) continue;
      const RequestAdvice& memory = container.requests[memory_place];
      rows.push_back({container_title(workload, container), describe_time(*container.oom_killed),
                      size_text("memory", container.oom_size),
                      size_change("memory", memory.today, memory.advised),
                      std::string(name_of(memory.verdict))});
    }
  }
  if (rows.empty()) return;
  page.section("Recent OOM kills:");
  page.excerpt("llrrl", {"workload", "last", "at", "request", "verdict"}, std::move(rows), changes_shown);
}

void add_held_requests(Page& page, const SizingAdvice& advice) {
  std::map<SizeVerdict, std::pair<int, std::string>> held;
  for (const WorkloadAdvice& workload : advice.workloads) {
    for (const ContainerAdvice& container : workload.containers) {
      for (std::size_t at = 0; at < sized_resources.size(); ++at) {
        const RequestAdvice& request = container.requests[at];
        if (request.changes() || request.verdict == SizeVerdict::init_container) continue;
        auto& [count, example] = held[request.verdict];
        if (count++ > 0) continue;
        example = fmt::format("{} of {}{}{}", sized_resources[at], container_title(workload, container),
                              request.note.empty() ? "" : ": ", request.note);
      }
    }
  }
  if (held.empty()) return;
  Rows rows = {{"reason", "requests", "such as"}};
  for (const auto& [verdict, each] : held)
    rows.push_back({std::string(name_of(verdict)), std::to_string(each.first), each.second});
  page.section("Left as they are:");
  page.table("lrl", std::move(rows));
  if (held.contains(SizeVerdict::qos)) page.line("`--change-qos` lets those pods become Burstable.");
  if (held.contains(SizeVerdict::not_by_container))
    page.line("The usage is of whole pods. `stowage snapshot --prometheus` takes it by container.");
}

/// The rungs that the run has, each with its key in JSON.
struct Rung {
  const char* key;
  const char* title;
  std::optional<double> price;
};

std::array<Rung, 4> rungs_of(const RunSummary& run, const SizingWorth& worth) {
  return {{{"today", "today", run.plans.at(0).objectives[Objective::resource]},
           {"repacked", "re-packed", worth.repacked},
           {"with_new_nodes", "with other node types", worth.with_new_nodes},
           {"rightsized", "right-sized",
            run.plans.at(run.plans.size() > 1 ? 1 : 0).objectives[Objective::resource]}}};
}

}  // namespace

void add_sizing_advice(Page& page, const SizingAdvice& advice, const SizingPolicy& policy, Money money) {
  const auto changing = std::ranges::count_if(advice.workloads, &WorkloadAdvice::changes);
  page.section(fmt::format(
      "Of {} with usage, {} should change.{}", counted(std::ssize(advice.workloads), "workload"),
      changing == 0 ? "none" : std::to_string(changing),
      advice.unmeasured == 0 ? "" : fmt::format(" There is no usage of {} more.", advice.unmeasured)));
  add_request_totals(page, advice, policy);
  add_size_changes(page, advice, money);
  add_oom_kills(page, advice);
  add_held_requests(page, advice);
  if (changing > 0)
    page.section(
        "Usage shows no more than what has happened. Check any runtime whose heap is set by a flag, and any "
        "standby.");
}

void add_sizing_worth(Page& page, const RunSummary& run) {
  if (!run.sizing) return;
  const Money money(run.relative_prices);
  const double today = run.plans.at(0).objectives[Objective::resource];
  Rows rows = {{"", money.heading(), "saved", ""}};
  for (const auto& [key, title, price] : rungs_of(run, *run.sizing)) {
    if (price)
      rows.push_back({title, money.cell(*price, today), money.cell(today - *price, today),
                      percent(today > 0 ? 1 - *price / today : 0)});
  }
  page.section("What each step is worth, by the cheapest plan that was found for it:");
  page.table("lrrr", std::move(rows));
  if (const int pending = run.plans.size() > 1 ? run.plans[1].left_pending : 0; pending > 0)
    page.line(fmt::format("The right-sized plan leaves {} Pending, and its price has no room for that.",
                          counted(pending, "pod")));
  Rows gains;
  for (const SizingWorth::Gain& gain : run.sizing->gains) {
    std::vector<std::string>& row =
        gains.emplace_back(std::vector{gain.workload, std::to_string(gain.replicas)});
    for (const char* resource : sized_resources)
      row.push_back(
          size_change(resource, amount_of(gain.today, resource), amount_of(gain.advised, resource)));
    row.push_back(money.cell(gain.saving, today));
  }
  if (gains.empty()) return;
  page.section(fmt::format(
      "The workloads whose new sizes free most, as an estimate{}. `--top N` plans for the first N alone:",
      money.is_real() ? " for a month" : ""));
  page.excerpt("lrrrr", {"workload", "pods", "cpu", "memory", "saves"}, std::move(gains));
}

Json sizing_worth_json(const RunSummary& run) {
  if (!run.sizing) return {};
  const Money money(run.relative_prices);
  Json ladder = Json::object();
  for (const auto& [key, title, price] : rungs_of(run, *run.sizing))
    ladder.add(key,
               price ? Json::object({{"price", *price}, {"monthly_price", money.monthly(*price)}}) : Json());
  const auto gain_json = [&](const SizingWorth::Gain& gain) {
    return Json::object({{"workload", gain.workload},
                         {"replicas", gain.replicas},
                         {"today", Json(gain.today)},
                         {"advised", Json(gain.advised)},
                         {"saving", gain.saving},
                         {"monthly_saving", money.monthly(gain.saving)}});
  };
  return Json::object({{"ladder", ladder}, {"workloads", Json::list(run.sizing->gains, gain_json)}});
}

void add_what_if_notice(Page& page, const Settings& settings) {
  if (settings.what_if.empty()) return;
  page.section(
      fmt::format("This is a what-if: it assumes new sizes for {}, and `apply` refuses it until they are "
                  "live. Rolling them out "
                  "replaces pods, so then plan again, or apply with --repair.",
                  counted(std::ssize(settings.what_if), "workload")));
}

}  // namespace stowage
