// Spends the same exact evaluations of one snapshot's policies by three methods, and compares the
// hypervolumes that they reach. Prints Markdown. docs/benchmarks.md gives the method.

#include <algorithm>

#include <fmt/format.h>

#include "benchmarks/policy_study/inputs.hpp"
#include "benchmarks/policy_study/methods.hpp"
#include "cluster/input_error.hpp"

namespace stowage::study {
namespace {

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::vector<double> column_of(const std::vector<std::vector<double>>& rows, int column) {
  std::vector<double> values;
  values.reserve(rows.size());
  for (const std::vector<double>& row : rows) values.push_back(row[column]);
  return values;
}

/// One method's results, by seed.
struct Results {
  std::vector<std::vector<double>> curves;  ///< The hypervolume after each evaluation, from none.
  std::vector<std::vector<double>> times;   ///< The seconds until then.
  std::vector<double> finals;
  std::vector<double> seconds;

  void run(Trial& trial, const std::function<void(Trial&)>& method) {
    const Clock::time_point start = Clock::now();
    method(trial);
    seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    finals.push_back(trial.hypervolume());
  }

  void trace(const Trial& trial) {
    std::vector<double>& curve = curves.emplace_back();
    std::vector<double>& time = times.emplace_back();
    for (int count = 0; count <= trial.evaluated(); ++count) {
      curve.push_back(trial.hypervolume_after(count));
      time.push_back(trial.seconds_after(count));
    }
  }

  std::vector<double> after(int evaluations) const { return column_of(curves, evaluations); }
};

struct Study {
  int evaluations = 0;
  int seeds = 0;
  int population = 0;
  int rounds = 0;
  Results surrogate;
  Results local;
  Results random;
  Results nsga2;

  void run(const Testbed& testbed) {
    for (int seed = 1; seed <= seeds; ++seed) {
      Trial guided(testbed, seed);
      surrogate.run(guided, search_on_surrogates);
      surrogate.trace(guided);
      local.run(guided, [&](Trial& trial) { trial.search_locally(rounds); });
      Trial drawn(testbed, seed);
      random.run(drawn, draw_at_random);
      Trial evolved(testbed, seed);
      nsga2.run(evolved, [&](Trial& trial) { evolve_plainly(trial, population); });
      fmt::print(stderr, "seed {}: surrogate {:.4f}, random {:.4f}, NSGA-II {:.4f}\n", seed,
                 surrogate.finals.back(), random.finals.back(), nsga2.finals.back());
    }
  }

  void print_row(std::string_view method, int spent, const std::vector<double>& values,
                 std::string_view seconds) const {
    const auto [least, most] = std::ranges::minmax(values);
    fmt::print("| {} | {} | {:#.4g} | {:#.4g} to {:#.4g} | {:+.1f}% | {} |\n", method, spent,
               median_of(values), least, most, 100 * (median_of(values) / median_of(nsga2.finals) - 1),
               seconds);
  }

  std::string to_match(const Results& baseline) const {
    for (int count = 0; count <= evaluations; ++count) {
      if (median_of(surrogate.after(count)) < median_of(baseline.finals)) continue;
      return fmt::format("{} evaluations ({:.0f}%) and {:.1f} s", count, 100.0 * count / evaluations,
                         median_of(column_of(surrogate.times, count)));
    }
    return "no number of evaluations";
  }

  void print() const {
    const auto time = [](const Results& results) {
      return fmt::format("{:.1f}", median_of(results.seconds));
    };
    fmt::print(
        "| Method | Evaluations | Median hypervolume | Range | Against NSGA-II | Seconds a seed |\n"
        "|---|---|---|---|---|---|\n");
    print_row("Random policies", evaluations, random.finals, time(random));
    print_row(fmt::format("NSGA-II, population {}", population), evaluations, nsga2.finals, time(nsga2));
    print_row("Surrogate search, first third", evaluations / 3, surrogate.after(evaluations / 3), "");
    print_row("Surrogate search", evaluations, surrogate.finals, time(surrogate));
    if (rounds > 0)
      print_row(fmt::format("Then {} round{} of local search", rounds, rounds == 1 ? "" : "s"), evaluations,
                local.finals, time(local) + " more");
    fmt::print(
        "\nThe surrogate search's median matches NSGA-II's final one after {}, and that of random policies "
        "after {}.\n",
        to_match(nsga2), to_match(random));
  }
};

/// On so few evaluations NSGA-II does better the larger its population. The default is the largest that
/// leaves it three generations, the fewest in which survivors breed.
int population_from(const Flags& flags, int evaluations) {
  if (!flags.has("--population")) return std::max(8, evaluations / 12 * 4);
  const int population = flags.whole("--population", 8, evaluations);
  if (population % 4 == 0) return population;
  throw InputError({"", "", "--population"}, flags.text("--population"), "is not a multiple of 4");
}

void compare(std::span<char*> words) {
  const Flags flags(
      words,
      {{"--config", ""},
       {"--allow", ""},
       {"--usage", ""},
       {"--evaluations", "64"},
       {"--seeds", "5"},
       {"--effort", ""},
       {"--population", ""},
       {"--rounds", "2"}},
      "surrogate_study SNAPSHOT... [--config FILE] [--allow REASON,...] [--usage FILE_OR_FOLDER] "
      "[--evaluations N] [--seeds N] [--effort X] [--population N] [--rounds N]");
  Settings settings = settings_from(flags);
  const int evaluations = settings.search.evaluations;
  Study study{evaluations, flags.whole("--seeds", 1, 1000), population_from(flags, evaluations),
              flags.whole("--rounds", 0, 100)};
  const Snapshot snapshot = snapshot_from(flags, settings);
  const Model model(snapshot, settings);
  const Testbed testbed(model);
  const std::size_t objectives = Trial(testbed, 0).objective_count();
  if (objectives < 2) throw InputError("fewer than two objectives can vary on this snapshot");
  study.run(testbed);
  fmt::print("Seeds: {}. Effort: {}. A policy has {} numbers, and {} objectives vary.\n\n", study.seeds,
             settings.search.effort, testbed.space.size(), objectives);
  study.print();
}

}  // namespace
}  // namespace stowage::study

int main(int count, char** words) { return stowage::run_program(count, words, stowage::study::compare); }
