#include <sstream>

#include "apps/cli/command.hpp"
#include "apps/cli/output_guard.hpp"
#include "apps/reports/health_fit.hpp"
#include "apps/text/console.hpp"
#include "cluster/input_error.hpp"
#include "formats/csv/decimal.hpp"
#include "formats/health/model_file.hpp"
#include "formats/output/write_file.hpp"

namespace stowage {
namespace {

HistoryChoices choices_of(const Arguments& arguments) {
  const auto several = [&](const std::string& option) {
    std::vector<std::string> names;
    for (const std::string& value : arguments.all(option)) {
      std::istringstream list(value);
      for (std::string name; std::getline(list, name, ',');) names.push_back(name);
    }
    return names;
  };
  return {arguments.text_or_empty("--label"), arguments.text_or_empty("--time"), several("--features"),
          several("--ignore"), arguments.text_or_empty("--split")};
}

double l2_of(const Arguments& arguments) {
  if (!arguments.has("--l2")) return 0;
  const auto measure = parse_measure(arguments.text("--l2"), '.');
  const double l2 = measure && measure->unit.empty() ? measure->number.value().value_or(-1) : -1;
  if (l2 < 0 || l2 > 1e9)
    throw InputError({.field = "--l2"}, arguments.text("--l2"), "is not a number from 0 to 1e9");
  return l2;
}

HealthModelFile file_of(const HealthHistory& history, const HealthFit& fit) {
  HealthModelFile file{fit.model, {history.label, fit.rows, fit.failures, fit.l2}};
  if (fit.held_out && fit.held_out->auc) {
    file.origin.held_out_auc = fit.held_out->auc->value;
    file.origin.near_chance = fit.held_out->auc->near_chance;
  }
  return file;
}

Exit run_fit_health(const Arguments& arguments) {
  const double l2 = l2_of(arguments);
  LoadedHistory loaded = read_health_history(arguments.text("HISTORY"), choices_of(arguments));
  for (const std::string& warning : loaded.warnings) print_warning(warning);
  if (!loaded.split) loaded.split = usual_split(loaded.history.times);
  const HealthFit fit = fit_health(loaded.history, {arguments.has("--log1p"), l2, loaded.split});
  for (const std::string& warning : fit.warnings) print_warning(warning);

  const std::string output = arguments.text_or_empty("--output");
  if (arguments.has("--output")) write_file(output, health_model_json(file_of(loaded.history, fit)));
  const std::string report = (arguments.has("--json") ? health_fit_json : health_fit_text)(loaded, fit);
  if (is_standard_output(output)) {
    print_aside(report);
  } else {
    print_result(report);
  }
  return Exit::done;
}

}  // namespace

Command fit_health_command() {
  return {
      .name = "fit-health",
      .summary = "Fit the health model to a history of signals and failures",
      .options =
          {{.name = "HISTORY",
            .help = "A CSV with a row for each machine and time: its signals, and whether it then failed",
            .required = true},
           {.name = "--output",
            .value = "MODEL",
            .help = "The file to write, for --health-model",
            .letter = 'o',
            .formats = {{".json"}, "A model is JSON, which `--health-model` reads"}},
           {"--label", "COLUMN", "The outcome, where 1 is a failure. By default label, failed or the like"},
           {"--time", "COLUMN", "Dates or numbers. By default time, date, day or the like"},
           {"--split", "TIME",
            "Train on earlier rows and test on the rest. By default about 30% are held out"},
           {.name = "--features",
            .value = "COLUMN,...",
            .help = "The signals. By default every column of numbers that is no identifier",
            .repeats = true},
           {.name = "--ignore",
            .value = "COLUMN,...",
            .help = "Columns that are no signals",
            .repeats = true},
           {"--log1p", "", "Take log(1 + x) of every signal, which suits counts"},
           {"--l2", "STRENGTH", "Penalise the weights, each per standard deviation of its signal. Default 0"},
           json_option},
      .exclusive = {{"--features", "--ignore"}},
      .run = run_fit_health};
}

}  // namespace stowage
