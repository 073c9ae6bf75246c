#include <algorithm>
#include <exception>
#include <new>

#include "apps/cli/command_line.hpp"
#include "apps/cli/output_guard.hpp"
#include "apps/shell/completion.hpp"
#include "apps/shell/man_page.hpp"
#include "apps/text/console.hpp"
#include "apps/text/page.hpp"
#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "live/connection.hpp"

namespace stowage {
namespace {

std::vector<Command> all_commands() {
  return {// The main job.
          snapshot_command(), inspect_command(), optimize_command(), plans_command(), choose_command(),
          explain_command(), report_command(), verify_command(), apply_command(), operate_command(),
          // Load and health.
          forecast_command(), backtest_command(), rightsize_command(), fit_health_command(),
          // Day-to-day placement.
          place_command(), queues_command(), recover_command(), rebalance_command(), drain_command(),
          // Several clusters.
          clusters_command(), dispatch_command(), serve_command(), agent_command(), submit_command(),
          status_command()};
}

std::string overview(const std::vector<Command>& commands) {
  Rows rows;
  for (const Command& command : commands) rows.push_back({command.name, command.summary});
  Page page;
  page.section("Stowage reads a snapshot of a cluster and offers plans that trade price, moves and risk.");
  page.section("Usage: stowage COMMAND [ARGUMENTS]");
  page.gap();
  page.table("ll", rows);
  page.section("`stowage COMMAND --help` lists a command's options, and `stowage --version` the version.");
  page.line("Exit status: 0 done, 1 a negative verdict, 2 bad input or usage.");
  return page.text();
}

Exit dispatch(std::vector<std::string> words) {
  const std::vector<Command> commands = all_commands();
  if (words.size() < 2) {
    print_aside(overview(commands));
    return Exit::bad_input;
  }
  if (words[1] == "--version" || words[1] == "version") {
    print_result("stowage " STOWAGE_VERSION "\n");
    return Exit::done;
  }
  // For the scripts in shell/ and for the build, so help does not list them.
  if (words[1] == "__complete" || words[1] == "__manual") {
    print_result(words[1] == "__manual" ? man_page(commands, STOWAGE_VERSION)
                                        : completions(commands, std::span(words).subspan(2)));
    return Exit::done;
  }
  if (words[1] == "--help" || words[1] == "-h" || words[1] == "help") {
    if (words.size() == 2) {
      print_result(overview(commands));
      return Exit::done;
    }
    words = {words[0], words[2], "--help"};
  }
  const auto command = std::ranges::find(commands, words[1], &Command::name);
  if (command == commands.end()) {
    std::vector<std::string_view> names(commands.size());
    std::ranges::transform(commands, names.begin(), &Command::name);
    throw InputError({}, words[1], "is not a command; " + suggest(words[1], names));
  }
  const auto arguments = parse_arguments(*command, words);
  if (!arguments) return Exit::done;
  refuse_harmful_output(*arguments);
  refuse_misnamed_output(*command, *arguments);
  return command->run(*arguments);
}

}  // namespace
}  // namespace stowage

int main(int argc, char** argv) {
  using namespace stowage;
  prepare_console();
  try {
    return static_cast<int>(dispatch({argv, argv + argc}));
  } catch (const InputError& error) {
    print_error(error.what());
  } catch (const ApiError& error) {
    print_error(error.what());
  } catch (const std::bad_alloc&) {
    print_error("out of memory");
  } catch (const std::exception& error) {
    print_error(std::string("internal error: ") + error.what());
  }
  return static_cast<int>(Exit::bad_input);
}
