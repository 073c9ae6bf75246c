#include "apps/reports/health_fit.hpp"

#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "apps/text/wording.hpp"
#include "base/phrases.hpp"

namespace stowage {
namespace {

struct Estimate {
  HealthModel::Term term;
  double error = 0;

  /// At so many standard errors from the estimate.
  double odds_ratio(double errors = 0) const { return std::exp(term.weight + errors * error); }
};

std::vector<Estimate> estimates_of(const HealthFit& fit) {
  std::vector<Estimate> estimates;
  estimates.reserve(fit.model.terms.size());
  for (const HealthModel::Term& term : fit.model.terms)
    estimates.push_back({term, fit.weight_errors.at(estimates.size())});
  return estimates;
}

/// The first time that is held out, as the file spells it. Empty when there is none.
std::string first_held_out(const LoadedHistory& loaded) {
  const auto first = loaded.split ? loaded.time_names.lower_bound(*loaded.split) : loaded.time_names.end();
  return first == loaded.time_names.end() ? "" : first->second;
}

void add_coefficients(Page& page, const HealthFit& fit) {
  const auto precise = [](double value) { return fmt::format("{:#.6g}", value); };
  Rows rows = {{"term", "coefficient", "std. error", "odds ratio", "95% interval"},
               {"intercept", precise(fit.model.intercept), precise(fit.intercept_error)}};
  for (const Estimate& each : estimates_of(fit)) {
    const std::string& signal = each.term.signal;
    rows.push_back({each.term.log1p ? "log1p(" + signal + ")" : signal, precise(each.term.weight),
                    precise(each.error), fmt::format("{:#.4g}", each.odds_ratio()),
                    fmt::format("{:#.3g} to {:#.3g}", each.odds_ratio(-1.96), each.odds_ratio(1.96))});
  }
  page.gap();
  page.table("lrrrr", std::move(rows));
  page.line(
      "An odds ratio above 1 means that more of the term makes failure likelier, and so lowers a node's "
      "health.");
  if (fit.l2 > 0)
    page.line(
        fmt::format("An L2 penalty of {} draws the coefficients, and their errors, towards 0.", fit.l2));
}

void add_assessment(Page& page, const Assessment& found) {
  if (!found.auc) {
    page.line("There is no AUC, which needs both outcomes. Try an earlier --split.");
  } else {
    page.line(fmt::format("AUC {:.4f} (95% interval {:.3f} to {:.3f}), where chance gives 0.5.",
                          found.auc->value, found.auc->low, found.auc->high));
    if (found.auc->near_chance) {
      page.line(
          "On these rows the model is little better than chance, if at all. Do not rely on it to tell which "
          "nodes will fail.");
    }
  }
  page.section(
      fmt::format("Calibration: Brier score {:.4g}, against {:.4g} for the training rows' failure rate "
                  "alone. By predicted risk:",
                  found.brier, found.base_brier));
  Rows rows = {{"rows", "predicted", "observed", "failures expected", "failures"}};
  for (const Assessment::Band& band : found.calibration) {
    rows.push_back({std::to_string(band.rows), percent(band.expected / band.rows, 3),
                    percent(static_cast<double>(band.failures) / band.rows, 3),
                    fmt::format("{:.1f}", band.expected), std::to_string(band.failures)});
  }
  page.table("rrrrr", std::move(rows));
}

Json band_json(const Assessment::Band& band) {
  return Json::object(
      {{"rows", band.rows}, {"failures", band.failures}, {"expected_failures", band.expected}});
}

Json assessment_json(const Assessment& found) {
  const auto& auc = found.auc;
  Json result = band_json(found.all);
  result.add("auc", auc ? Json(auc->value) : Json());
  result.add("auc_interval", auc ? Json::list(std::array{auc->low, auc->high}, std::identity()) : Json());
  result.add("near_chance", auc ? Json(auc->near_chance) : Json());
  result.add("brier", found.brier);
  result.add("base_brier", found.base_brier);
  result.add("calibration", Json::list(found.calibration, band_json));
  return result;
}

Json estimate_json(const Estimate& each) {
  return Json::object({{"signal", each.term.signal},
                       {"log1p", each.term.log1p},
                       {"coefficient", each.term.weight},
                       {"standard_error", each.error},
                       {"odds_ratio", each.odds_ratio()}});
}

}  // namespace

std::string health_fit_text(const LoadedHistory& loaded, const HealthFit& fit) {
  const std::string split = first_held_out(loaded);
  Page page;
  page.section(fmt::format("The log-odds of failure (\"{}\"), fitted to {} with {}{}.", loaded.history.label,
                           counted(fit.rows, "row"), counted(fit.failures, "failure"),
                           split.empty() ? "" : fmt::format(", before {} {}", loaded.time_column, split)));
  if (!loaded.unused.empty())
    page.line(fmt::format("Not used as signals: {}.", fmt::join(loaded.unused, ", ")));
  add_coefficients(page, fit);
  if (fit.held_out) {
    page.section(fmt::format("Held out: {} with {}, from {} {} on.", counted(fit.held_out->all.rows, "row"),
                             counted(fit.held_out->all.failures, "failure"), loaded.time_column, split));
    add_assessment(page, *fit.held_out);
  } else {
    page.section(fmt::format("No rows were held out, so nothing shows whether this model beats chance. {}",
                             loaded.split
                                 ? "Give an earlier --split."
                                 : "That takes a column with two or more times, which --time names."));
  }
  return page.text();
}

std::string health_fit_json(const LoadedHistory& loaded, const HealthFit& fit) {
  return Json::object({{"outcome", "failure"},
                       {"label", loaded.history.label},
                       {"time", Json::null_if_empty(loaded.time_column)},
                       {"split", Json::null_if_empty(first_held_out(loaded))},
                       {"unused", Json::list(loaded.unused, std::identity())},
                       {"rows", fit.rows},
                       {"failures", fit.failures},
                       {"l2", fit.l2},
                       {"intercept", Json::object({{"coefficient", fit.model.intercept},
                                                   {"standard_error", fit.intercept_error}})},
                       {"terms", Json::list(estimates_of(fit), estimate_json)},
                       {"held_out", fit.held_out ? assessment_json(*fit.held_out) : Json()}})
      .text();
}

}  // namespace stowage
