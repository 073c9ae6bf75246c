// Right-sizing on the Bitbrains trace, beside reimplementations of VPA and KRR, as Markdown.

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include <fmt/format.h>

#include "benchmarks/flags.hpp"
#include "cluster/input_error.hpp"
#include "cluster/usage_span.hpp"
#include "formats/snapshot_reader.hpp"
#include "formats/usage/usage_reader.hpp"
#include "sizing/advice.hpp"

namespace stowage {
namespace {

constexpr int samples_a_day = 288;
constexpr int first_day = 7;
constexpr int days = 14;

using Samples = std::span<const double>;

struct Machine {
  std::string name;
  bool held_out = false;
  std::vector<double>
      samples;  ///< Gaps are filled from the previous value. Stowage is not given them filled.

  Samples between(int from_day, int to_day) const {
    const auto from = static_cast<std::size_t>(std::max(0, from_day)) * samples_a_day;
    return Samples(samples).first(static_cast<std::size_t>(to_day) * samples_a_day).subspan(from);
  }
};

/// A machine's request for a day, from the days before it.
using Sizer = std::function<double(const Machine&, int day)>;

std::vector<Machine> machines_in(const Usage& usage, const UsageSpan& span, std::string_view resource) {
  std::vector<Machine> machines;
  for (const Series& series : usage) {
    if (series.resource != resource) continue;
    Machine& machine =
        machines.emplace_back(Machine{series.subject.name, series.subject.name.back() % 2 == 0});
    auto next = series.samples.begin();
    double value = 0;
    for (int at = 0; at < days * samples_a_day; ++at) {
      for (; next != series.samples.end() && next->time <= span.first + at * span.step; ++next)
        value = next->amount;
      machine.samples.push_back(value);
    }
  }
  return machines;
}

/// Of values in the order of time, whose weights halve with every `half_life` of them.
double weighted_quantile(Samples values, double share, double half_life) {
  std::vector<std::pair<double, double>> weighted;
  double total = 0;
  for (const double value : values)
    total += weighted.emplace_back(value, std::exp2(static_cast<double>(weighted.size()) / half_life)).second;
  std::ranges::sort(weighted);
  double below = 0;
  for (const auto& [value, weight] : weighted) {
    below += weight;
    if (below >= share * total) return value;
  }
  return 0;
}

double like_vpa(const Machine& machine, int day, bool memory) {
  if (!memory) return 1.15 * weighted_quantile(machine.between(0, day), 0.9, samples_a_day);
  std::vector<double> peaks;
  for (int each = std::max(0, day - 8); each < day; ++each)
    peaks.push_back(std::ranges::max(machine.between(each, each + 1)));
  return 1.15 * weighted_quantile(peaks, 0.9, 1);
}

double like_krr(const Machine& machine, int day, bool memory) {
  const Samples past = machine.between(0, day);
  return memory ? 1.15 * std::ranges::max(past) : weighted_quantile(past, 0.95, INFINITY);
}

/// All of `rightsize`'s rules apply. A machine that it has no advice for keeps its size.
Sizer like_stowage(const Snapshot& cluster, const Usage& usage, Timestamp start, std::size_t resource,
                   double risk) {
  SizingPolicy policy;
  policy.risk.at(resource) = risk;
  std::map<std::pair<std::string, int>, Amount> sizes;
  for (int day = first_day; day < days; ++day) {
    for (const Pod& pod : cluster.pods)
      sizes[{pod.name, day}] = amount_of(pod.requests, sized_resources.at(resource));
    const SizingAdvice advice =
        advise_sizes(cluster, {}, usage_before(usage, start + day * seconds_per_day), {}, policy);
    for (const WorkloadAdvice& each : advice.workloads)
      sizes[{each.name, day}] = each.containers[0].requests.at(resource).advised;
  }
  return
      [sizes](const Machine& machine, int day) { return static_cast<double>(sizes.at({machine.name, day})); };
}

struct SizingScore {
  double reserved = 0;
  double used = 0;
  double above = 0;
  double over = 0;
  double machine_days = 0;

  void add(Samples day, double request, bool by_days) {
    const auto passed =
        static_cast<double>(std::ranges::count_if(day, [&](double each) { return each > request; }));
    reserved += request * samples_a_day;
    used += std::accumulate(day.begin(), day.end(), 0.0);
    for (const double each : day) above += std::max(0.0, each - request);
    over += by_days ? std::min(1.0, passed) : passed / samples_a_day;
    ++machine_days;
  }

  std::string cell() const {
    return fmt::format("{:.2f}, {:.2f}%", reserved / used, 100 * over / machine_days);
  }
};

void print_row(const std::string& title, const Sizer& sizer, std::span<const Machine> machines, bool memory) {
  SizingScore all;
  std::array<SizingScore, 2> halves;
  SizingScore kept;
  for (const Machine& machine : machines) {
    const double first = sizer(machine, first_day);
    for (int day = first_day; day < days; ++day) {
      const double request = sizer(machine, day);
      for (SizingScore* score : {&all, &halves.at(machine.held_out ? 1 : 0)})
        score->add(machine.between(day, day + 1), request, memory);
      kept.add(machine.between(day, day + 1), first, memory);
    }
  }
  fmt::print("| {} | {} | {} | {} | {:.1f}% | {} |\n", title, halves[0].cell(), halves[1].cell(), all.cell(),
             100 * all.above / all.used, kept.cell());
}

void compare_sizers(std::span<char*> words) {
  const Flags flags(words, {}, "request_sizes FOLDER");
  const std::filesystem::path folder = flags.operands(1, 1)[0];
  LoadedSnapshot loaded = read_snapshot({&folder, 1});
  const Usage usage = read_usage(find_usage_files({&folder, 1}, {}), loaded.warnings);
  const auto span = span_of(usage);
  if (!span || span->step * samples_a_day != seconds_per_day ||
      span->last + span->step - span->first < days * seconds_per_day)
    throw InputError({folder.string()}, "has less than 14 days of usage at 5 minutes");
  for (std::size_t resource = 0; resource < sized_resources.size(); ++resource) {
    const bool memory = resource == 1;
    const std::vector<Machine> machines = machines_in(usage, *span, sized_resources[resource]);
    fmt::print(
        "| {} | The half that chose the method | The other half | All | Use above the request | Kept for the "
        "week |\n"
        "|---|---|---|---|---|---|\n",
        sized_resources[resource]);
    print_row(
        "VPA", [&](const Machine& machine, int day) { return like_vpa(machine, day, memory); }, machines,
        memory);
    print_row(
        "KRR", [&](const Machine& machine, int day) { return like_krr(machine, day, memory); }, machines,
        memory);
    const double usual = SizingPolicy().risk[resource];
    for (const double risk : {usual, 0.04, 0.03}) {
      print_row(risk == usual ? "Stowage" : fmt::format("Stowage, `--risk {:g}%`", 100 * risk),
                like_stowage(loaded.snapshot, usage, span->first, resource, risk), machines, memory);
    }
    fmt::print("\n");
  }
}

}  // namespace
}  // namespace stowage

int main(int argc, char** argv) { return stowage::run_program(argc, argv, stowage::compare_sizers); }
