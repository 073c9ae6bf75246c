#include "apps/reports/sizing_rows.hpp"

#include <cmath>
#include <variant>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "formats/csv/field.hpp"

namespace stowage {
namespace {

using SizingCell = std::variant<std::monostate, double, std::string>;
using SizingRow = std::vector<std::pair<std::string, SizingCell>>;

SizingCell if_known(bool is_known, const SizingCell& cell) { return is_known ? cell : SizingCell(); }

double to_four_places(double number) { return std::round(1e4 * number) / 1e4 + 0.0; }

double in_cores_or_bytes(std::size_t resource, double amount) {
  return std::round(amount) / (resource == cpu_place ? 1000 : 1);
}

void add_request_cells(SizingRow& row, const RequestAdvice& request, std::size_t resource, int level) {
  const auto add = [&](const char* name, SizingCell cell) {
    row.emplace_back(fmt::format("{}_{}", sized_resources[resource], name), std::move(cell));
  };
  const auto amount = [&](Amount value) { return in_cores_or_bytes(resource, static_cast<double>(value)); };
  const SizeEstimate& evidence = request.evidence;
  const bool measured = evidence.hours > 0;
  add("today", amount(request.today));
  add("verdict", std::string(name_of(request.verdict)));
  add("note", if_known(!request.note.empty(), request.note));
  add("wanted", if_known(request.wanted > 0, amount(request.wanted)));
  add("limit_today", if_known(request.today_limit > 0, amount(request.today_limit)));
  add("limit", if_known(request.today_limit > 0, amount(request.limit)));
  add("days", to_four_places(evidence.days));
  add("mean", if_known(measured, in_cores_or_bytes(resource, evidence.mean)));
  add("peak", if_known(measured, in_cores_or_bytes(resource, evidence.peak)));
  add("over_today", if_known(measured, to_four_places(evidence.over_today)));
  add("backtest_days", static_cast<double>(evidence.days_tested));
  add("backtest_over", if_known(evidence.days_tested > 0, to_four_places(evidence.days_over.at(level) /
                                                                         std::max(1, evidence.days_tested))));
}

std::vector<SizingRow> sizing_rows(const SizingAdvice& advice, Money money) {
  std::vector<SizingRow> rows;
  for (const WorkloadAdvice& workload : advice.workloads) {
    for (const ContainerAdvice& container : workload.containers) {
      if (container.role == Container::Role::init && !container.has_usage() && !container.oom_killed)
        continue;
      SizingRow& row =
          rows.emplace_back(SizingRow{{"workload", workload.name}, {"container", container.name}});
      for (std::size_t at = 0; at < sized_resources.size(); ++at)
        row.emplace_back(sized_resources[at],
                         in_cores_or_bytes(at, static_cast<double>(container.requests[at].advised)));
      row.emplace_back("replicas", static_cast<double>(workload.pods.size()));
      row.emplace_back("workload_saving", to_four_places(workload.saving));
      row.emplace_back("workload_monthly_saving",
                       if_known(money.is_real(), to_four_places(money.shown(workload.saving))));
      for (std::size_t at = 0; at < sized_resources.size(); ++at)
        add_request_cells(row, container.requests[at], at, advice.caution[at].level);
      row.emplace_back("throttled", to_four_places(container.throttled));
      row.emplace_back("oom_killed", if_known(container.oom_killed.has_value(),
                                              describe_time(container.oom_killed.value_or(0))));
    }
  }
  return rows;
}

}  // namespace

std::string sizing_json(const SizingAdvice& advice, Money money) {
  return Json::list(
             sizing_rows(advice, money),
             [](const SizingRow& row) {
               Json object = Json::object();
               for (const auto& [name, cell] : row) {
                 const auto* number = std::get_if<double>(&cell);
                 const auto* text = std::get_if<std::string>(&cell);
                 object.add(name, number != nullptr ? Json(*number) : text != nullptr ? Json(*text) : Json());
               }
               return object;
             })
      .text();
}

std::string sizing_csv(const SizingAdvice& advice, Money money) {
  std::string text;
  for (const SizingRow& row : sizing_rows(advice, money)) {
    std::vector<std::string> names;
    std::vector<std::string> fields;
    for (const auto& [name, cell] : row) {
      const auto* number = std::get_if<double>(&cell);
      const auto* words = std::get_if<std::string>(&cell);
      names.push_back(name);
      fields.push_back(number != nullptr  ? fmt::to_string(*number)
                       : words != nullptr ? csv_field(*words)
                                          : "");
    }
    if (text.empty()) text = fmt::format("{}\n", fmt::join(names, ","));
    text += fmt::format("{}\n", fmt::join(fields, ","));
  }
  return text;
}

}  // namespace stowage
