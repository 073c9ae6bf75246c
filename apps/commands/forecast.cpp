#include "apps/options/inputs.hpp"
#include "apps/reports/forecast_report.hpp"
#include "apps/text/console.hpp"
#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "formats/usage/forecast_writer.hpp"

namespace stowage {
namespace {

Json curves_json(const decltype(Forecast::workloads)& owners) {
  Json by_owner = Json::object();
  for (const auto& [owner, curves] : owners) {
    Json by_resource = Json::object();
    for (const auto& entry : curves) {
      by_resource.add(entry.first, Json::list(entry.second, [&](Amount amount) {
                        return in_natural_units(entry.first, static_cast<double>(amount));
                      }));
    }
    by_owner.add(owner, std::move(by_resource));
  }
  return by_owner;
}

Exit run_forecast(const Arguments& arguments) {
  const Inputs inputs = load_inputs(arguments);
  if (!inputs.has_usage()) {
    throw InputError(
        "there is no usage of this cluster's pods or nodes to forecast from; give it with --usage");
  }
  const Forecast& forecast = inputs.snapshot.forecast;
  const ForecastSettings settings = inputs.settings().forecast;
  if (arguments.has("--json")) {
    print_result(Json::object({{"start", describe_time(inputs.forecast.start)},
                               {"periods", forecast.periods},
                               {"period_seconds", settings.period_seconds},
                               {"quantile", settings.quantile},
                               {"usage", usage_json(inputs.forecast, true)},
                               {"workloads", curves_json(forecast.workloads)},
                               {"pods", curves_json(forecast.pods)},
                               {"nodes", curves_json(forecast.nodes)}})
                     .text());
    return Exit::done;
  }
  print_result(forecast_csv(forecast));
  Page page;
  add_usage_counts(page, inputs.forecast);
  add_forecast_scores(page, inputs.forecast, settings.quantile);
  print_aside(page.text());
  return Exit::done;
}

}  // namespace

Command forecast_command() {
  return {.name = "forecast",
          .summary = "Forecast load from measured usage, as a forecast.csv, and back-test the forecast",
          .options = with_input_options({json_option}),
          .run = run_forecast};
}

}  // namespace stowage
