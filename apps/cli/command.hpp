#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "apps/cli/arguments.hpp"

// To add a subcommand, write a file in commands/ that returns a Command, declare it here, and list it in
// main.cpp.

namespace stowage {

enum class Exit { done = 0, negative_verdict = 1, bad_input = 2 };

/// What an output's name may promise.
struct OutputFormats {
  std::vector<std::string_view> extensions;  ///< Those that it is written in. None for a folder.
  std::string_view advice;                   ///< For whoever names another.
};

struct Option {
  std::string name;   ///< "--seed", or "RUN" for a positional argument. Arguments knows it by this.
  std::string value;  ///< What help calls its value: "N". Empty for a flag and for a positional argument.
  std::string help;
  bool required = false;
  bool repeats = false;
  char letter = 0;                             ///< Its short form.
  std::vector<std::string_view> usual_values;  ///< What a shell offers for its value.
  OutputFormats formats;                       ///< Of --output.

  bool positional() const { return !name.starts_with('-'); }
};

struct Command {
  std::string name;
  std::string summary;  ///< One line.
  std::vector<Option> options;
  std::vector<std::vector<std::string>> exclusive;  ///< Of each group of options, at most one may be given.
  Exit (*run)(const Arguments&) = nullptr;          ///< Throws InputError for bad input.
};

inline const Option help_option{.name = "--help", .help = "Print this help", .letter = 'h'};
inline const Option json_option{"--json", "", "Print JSON, with every list whole"};
inline const Option run_argument{
    .name = "RUN", .help = "The folder that `stowage optimize` wrote", .required = true};
inline const OutputFormats plan_formats{{".json"}, "A plan is JSON, which `apply` reads"};

Command snapshot_command();
Command inspect_command();
Command optimize_command();
Command plans_command();
Command choose_command();
Command verify_command();
Command explain_command();
Command report_command();
Command forecast_command();
Command backtest_command();
Command rightsize_command();
Command fit_health_command();
Command place_command();
Command queues_command();
Command recover_command();
Command rebalance_command();
Command drain_command();
Command apply_command();
Command operate_command();
Command dispatch_command();
Command clusters_command();
Command serve_command();
Command agent_command();
Command submit_command();
Command status_command();

}  // namespace stowage
