#include "apps/options/search_options.hpp"

#include <algorithm>

#include "apps/text/console.hpp"
#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "optimizer/choose.hpp"

namespace stowage {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr int most_threads = 1024;

/// When the search must return, so that writing the run and ending the process still fit in the limit.
Clock::time_point deadline_for(Clock::time_point start, Seconds limit, const Snapshot& snapshot) {
  const Seconds to_finish(0.1 + 6e-6 * static_cast<double>(snapshot.pods.size() + snapshot.nodes.size()));
  return start + std::chrono::duration_cast<Clock::duration>(limit - std::min(to_finish, limit / 2));
}

std::vector<std::string_view> names_in(const std::map<std::string, Objectives>& strategies) {
  std::vector<std::string_view> names;
  names.reserve(strategies.size());
  for (const auto& [name, weights] : strategies) names.push_back(name);
  return names;
}

}  // namespace

std::vector<Option> with_search_options(std::vector<Option> own) {
  own.insert(
      own.end(),
      {{"--evaluations", "N", "Policies to evaluate exactly. By default, until the front stops growing"},
       {"--time-limit", "SECONDS", "For the whole command. Without --evaluations, all of it is used"},
       {"--seed", "N", "The same input and seed give the same run. Default 1"},
       {"--threads", "N", "The default, 0, uses every core. It does not change the result"}});
  return own;
}

SearchOptions::SearchOptions(const Arguments& arguments)
    : limit_(arguments.duration("--time-limit")),
      evaluations_(arguments.count("--evaluations", 1)),
      seed_(arguments.whole("--seed")),
      threads_(arguments.count("--threads", 0, most_threads).value_or(0)) {}

Settings SearchOptions::applied_to(Settings settings) const {
  settings.search.evaluations = evaluations_.value_or(settings.search.evaluations);
  settings.search.seed = seed_.value_or(settings.search.seed);
  return settings;
}

RunControl SearchOptions::control(Clock::time_point start, const Snapshot& snapshot,
                                  ProgressDisplay& display) const {
  RunControl control{.threads = threads_};
  if (limit_) control.deadline = deadline_for(start, *limit_, snapshot);
  control.report_progress = [&display](const RunProgress& progress) { display.show(progress); };
  control.warn = [&display](const std::string& message) {
    display.clear();
    print_warning(message);
  };
  return control;
}

Objectives strategy_named(const std::string& strategy, const Settings& settings) {
  const auto strategies = strategies_of(settings);
  if (const auto found = strategies.find(strategy); found != strategies.end()) return found->second;
  throw InputError({.field = "--strategy"}, strategy,
                   "is not known; " + suggest(strategy, names_in(strategies)));
}

}  // namespace stowage
