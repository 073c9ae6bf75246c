#include "apps/reports/forecast_report.hpp"

#include <map>

#include <fmt/format.h>

#include "apps/text/wording.hpp"
#include "base/phrases.hpp"

namespace stowage {
namespace {

std::map<std::string, int> series_by_method(const ResourceReport& report) {
  std::map<std::string, int> counts;
  for (const SeriesReport& series : report.series) ++counts[series.method];
  return counts;
}

Json score_json(const std::string& resource, const Score& score, const Score& flat) {
  if (score.periods == 0) return {};
  return Json::object({{"periods", static_cast<double>(score.periods)},
                       {"pinball_loss", in_natural_units(resource, score.loss())},
                       {"coverage", score.coverage()},
                       {"flat_pinball_loss", in_natural_units(resource, flat.loss())},
                       {"flat_coverage", flat.coverage()}});
}

Json calibration_json(const ResourceReport& report) {
  const Calibration& calibration = report.calibration;
  if (calibration.node_periods == 0) return {};
  return Json::object({{"coincidence", calibration.coincidence},
                       {"load_share", report.load_share},
                       {"node_periods", static_cast<double>(calibration.node_periods)},
                       {"coverage", calibration.coverage},
                       {"plain_coverage", calibration.plain_coverage}});
}

void add_calibration(Page& page, const ResourceReport& report) {
  const Calibration& calibration = report.calibration;
  if (calibration.node_periods == 0) {
    page.line(fmt::format(
        "{}: the history is too short to show how far peaks coincide, so they are added up in full.",
        report.resource));
    return;
  }
  page.line(fmt::format(
      "{}: at a coincidence of {:.2f}, loads are {} of the quantiles. On the worst trial packing they "
      "covered {} of {}, and the quantiles {}.",
      report.resource, calibration.coincidence, percent(report.load_share, 0), percent(calibration.coverage),
      counted(calibration.node_periods, "node-period"), percent(calibration.plain_coverage)));
}

}  // namespace

void add_usage_counts(Page& page, const ForecastReport& report) {
  if (report.resources.empty()) return;
  page.section(fmt::format("Where the pods' loads from {} on come from:", describe_time(report.start)));
  Rows rows = {{"resource", "usage", "short usage", "given forecast", "requests", "nodes with usage"}};
  for (const ResourceReport& each : report.resources) {
    rows.push_back({each.resource});
    for (const int count : {each.measured, each.cautious, each.given, each.on_requests, each.nodes}) {
      rows.back().push_back(std::to_string(count));
    }
  }
  page.table("lrrrrr", std::move(rows));
}

void add_forecast_scores(Page& page, const ForecastReport& report, double quantile) {
  if (report.resources.empty()) return;
  page.section(
      fmt::format("Back-test of each series' {:g}% quantile, beside one flat quantile:", 100 * quantile));
  Rows rows = {{"resource", "periods", "pinball loss", "flat", "coverage", "flat", "series by method"}};
  for (const ResourceReport& each : report.resources) {
    const bool tested = each.score.periods > 0;
    const auto loss = [&](const Score& score) {
      if (!tested) return std::string("-");
      return figure(in_natural_units(each.resource, score.loss())) +
             (counted_in_bytes(each.resource) ? " GiB" : "");
    };
    const auto coverage = [&](const Score& score) { return tested ? percent(score.coverage()) : "-"; };
    std::vector<std::string> methods;
    for (const auto& [method, count] : series_by_method(each))
      methods.push_back(fmt::format("{} {}", count, method));
    rows.push_back({each.resource, std::to_string(each.score.periods), loss(each.score),
                    loss(each.flat_score), coverage(each.score), coverage(each.flat_score),
                    fmt::format("{}", fmt::join(methods, ", "))});
  }
  page.table("lrrrrrl", std::move(rows));
  page.gap();
  for (const ResourceReport& each : report.resources) add_calibration(page, each);
}

Json usage_json(const ForecastReport& report, bool each_series) {
  Json by_resource = Json::object();
  for (const ResourceReport& each : report.resources) {
    Json methods = Json::object();
    for (const auto& [method, count] : series_by_method(each)) methods.add(method, count);
    Json entry = Json::object({{"pods_with_usage", each.measured + each.cautious},
                               {"pods_with_short_usage", each.cautious},
                               {"pods_with_given_forecast", each.given},
                               {"pods_on_requests", each.on_requests},
                               {"nodes_with_usage", each.nodes},
                               {"methods", methods},
                               {"backtest", score_json(each.resource, each.score, each.flat_score)},
                               {"calibration", calibration_json(each)}});
    if (each_series) {
      entry.add(
          "series", Json::list(each.series, [&](const SeriesReport& series) {
            return Json::object({{"name", series.name},
                                 {"method", series.method},
                                 {"pods", series.pods},
                                 {"backtest", score_json(each.resource, series.score, series.flat_score)}});
          }));
    }
    by_resource.add(each.resource, std::move(entry));
  }
  return by_resource;
}

}  // namespace stowage
