#include <algorithm>
#include <bitset>
#include <map>
#include <unordered_map>

#include <fmt/format.h>

#include "models/rules/rule_type.hpp"

namespace stowage {
namespace {

constexpr int no_limit = 1 << 30;

/// The limits between one workload and the others, in both directions.
struct Neighbours {
  struct Pair {
    int other = 0;
    int most_of_other = no_limit;
    int most_of_mine = no_limit;
  };

  static constexpr unsigned hint_bits = 256;

  int most_of_own = no_limit;
  std::bitset<hint_bits> hint;  ///< Most pairs on a node are strangers, and this says so without a search.
  std::vector<Pair> pairs;      ///< By `other`.

  const Pair* with(int other) const {
    if (!hint[static_cast<unsigned>(other) % hint_bits]) return nullptr;
    const auto found = std::ranges::lower_bound(pairs, other, {}, &Pair::other);
    return found != pairs.end() && found->other == other ? &*found : nullptr;
  }
};

struct Tables {
  std::vector<int> workload_of;  ///< By pod. Unowned pods have the last, which has no limits.
  std::vector<Neighbours> neighbours;
  std::vector<std::string_view> names;
  std::vector<bool> broken_at_start;  ///< By node.
};

/// A node with `workload` holds at most `most` of `other`.
struct Limit {
  int workload = 0;
  int other = 0;
  int most = 0;
};

/// Limits on which workloads share a node. A node that breaks any of them takes no pod.
class ColocationLimits final : public Cloned<ColocationLimits, Rule> {
 public:
  explicit ColocationLimits(std::shared_ptr<const Tables> tables) : tables_(std::move(tables)) {}

  std::string_view name() const override { return "colocation"; }

  bool admits(const Placement& placement, PodId pod, NodeId node) const override {
    return !passed(placement.pods_on(node), tables_->workload_of[pod], 1) &&
           !(tables_->broken_at_start[node] && broken_on(placement, node));
  }

  std::string explain(const Placement& placement, PodId pod, NodeId node) const override {
    auto limit = passed(placement.pods_on(node), tables_->workload_of[pod], 1);
    if (!limit) limit = any_passed(placement.pods_on(node));
    return fmt::format("a node with {} holds at most {} of {}", tables_->names[limit->workload], limit->most,
                       tables_->names[limit->other]);
  }

  bool broken_on(const Placement& placement, NodeId node) const override {
    return any_passed(placement.pods_on(node)).has_value();
  }

 private:
  /// A limit on or of `workload` that these pods pass, with `more` pods of that workload added.
  std::optional<Limit> passed(std::span<const PodId> pods, int workload, int more) const {
    const std::vector<int>& workload_of = tables_->workload_of;
    const auto count_of = [&](int wanted) {
      return std::ranges::count_if(pods, [&](PodId pod) { return workload_of[pod] == wanted; });
    };
    const Neighbours& mine = tables_->neighbours[workload];
    const auto own = count_of(workload) + more;
    if (own > mine.most_of_own) return Limit{workload, workload, mine.most_of_own};
    if (mine.pairs.empty()) return std::nullopt;
    for (const PodId pod : pods) {
      const Neighbours::Pair* pair = mine.with(workload_of[pod]);
      if (pair == nullptr) continue;
      if (own > pair->most_of_mine) return Limit{pair->other, workload, pair->most_of_mine};
      if (count_of(pair->other) > pair->most_of_other)
        return Limit{workload, pair->other, pair->most_of_other};
    }
    return std::nullopt;
  }

  std::optional<Limit> any_passed(std::span<const PodId> pods) const {
    for (const PodId pod : pods) {
      if (const auto limit = passed(pods, tables_->workload_of[pod], 0)) return limit;
    }
    return std::nullopt;
  }

  std::shared_ptr<const Tables> tables_;
};

void fill_neighbours(const Snapshot& snapshot, Tables& tables) {
  std::unordered_map<std::string_view, int> numbers;
  for (int workload = 0; workload < std::ssize(tables.names); ++workload)
    numbers[tables.names[workload]] = workload;
  std::map<std::pair<int, int>, Neighbours::Pair> pairs;
  const auto tighten = [](int& limit, int most) { limit = std::min(limit, most); };
  for (const auto& [name, other_name, most] : snapshot.colocations) {
    if (!numbers.contains(name) || !numbers.contains(other_name)) continue;
    const int workload = numbers[name];
    const int other = numbers[other_name];
    if (workload == other) {
      tighten(tables.neighbours[workload].most_of_own, most);
    } else {
      tighten(pairs.try_emplace({workload, other}, other).first->second.most_of_other, most);
      tighten(pairs.try_emplace({other, workload}, workload).first->second.most_of_mine, most);
    }
  }
  for (const auto& [key, pair] : pairs) {
    tables.neighbours[key.first].pairs.push_back(pair);
    tables.neighbours[key.first].hint.set(static_cast<unsigned>(pair.other) % Neighbours::hint_bits);
  }
}

std::unique_ptr<Rule> make_colocation_rule(const Placement& start) {
  const Problem& problem = start.problem();
  if (problem.snapshot().colocations.empty()) return nullptr;
  const auto unowned = static_cast<int>(problem.workloads().size());
  const auto tables = std::make_shared<Tables>();
  tables->names.resize(unowned);
  tables->neighbours.resize(unowned + 1);
  for (PodId pod = 0; pod < problem.pod_and_ghost_count(); ++pod) {
    const PodClass& kind = problem.kind_of(pod);
    tables->workload_of.push_back(kind.workload < 0 ? unowned : kind.workload);
    if (kind.workload >= 0) tables->names[kind.workload] = kind.example->workload;
  }
  fill_neighbours(problem.snapshot(), *tables);
  auto rule = std::make_unique<ColocationLimits>(tables);
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    tables->broken_at_start.push_back(rule->broken_on(start, node));
  }
  return rule;
}

}  // namespace

RuleType colocation_rule() {
  return {.name = "colocation",
          .make = make_colocation_rule,
          .bears_on =
              [](const NewPod& arrival) {
                return std::ranges::any_of(
                    arrival.problem.snapshot().colocations, [&](const Colocation& limit) {
                      return limit.workload == arrival.pod.workload || limit.other == arrival.pod.workload;
                    });
              },
          .closes = [](const Rule& rule, const Placement& stage,
                       NodeId node) { return rule.broken_on(stage, node); },
          .general_reason = "a colocation limit would be passed",
          .mending_is_a_wish = true};
}

}  // namespace stowage
