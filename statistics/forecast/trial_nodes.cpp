#include "statistics/forecast/trial_nodes.hpp"

#include <algorithm>
#include <functional>

#include "base/parallel.hpp"
#include "cluster/traits.hpp"

namespace stowage {
namespace {

/// Coincidence is measured in twentieths.
constexpr int notches = 20;

/// How many of the latest nodes a pod may try. More would pack hardly any tighter.
constexpr std::ptrdiff_t open_nodes = 8;

/// An optimizer sorts pods in ways that a scheduler does not, so each of these must hold.
enum Order { shuffled, replicas_together, largest_together, most_discounted_together, orders };

struct Bin {
  Trace load;
  std::vector<double> requests;
  std::vector<std::size_t> items;
};

void add_to(std::span<double> sums, std::span<const double> values) {
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += values[i];
}

/// Small nodes pool fewer peaks, and a plan may keep just those. So this is the node at the lower quartile.
const Node& small_node(const Snapshot& snapshot, const std::string& resource) {
  std::vector<const Node*> nodes;
  for (const Node& node : snapshot.nodes) {
    if (amount_of(node.allocatable, resource) > 0) nodes.push_back(&node);
  }
  std::ranges::stable_sort(nodes, {},
                           [&](const Node* node) { return amount_of(node->allocatable, resource); });
  return *nodes[(nodes.size() - 1) / 4];
}

}  // namespace

struct TrialNodes::Item {
  const TrialPod* source = nullptr;
  Trace load;
  std::vector<double> requests;       ///< As shares of a node's limits.
  std::array<double, orders> rank{};  ///< Its place in each order.
};

TrialNodes::TrialNodes(const Snapshot& snapshot, const Limits& limits, const std::string& resource) {
  const Node& node = small_node(snapshot, resource);
  ceiling_ = static_cast<double>(node.allocatable.at(resource)) * limits.ceiling.of(kind_of(resource), 1);
  for (const auto& [name, amount] : node.allocatable) {
    const double factor = request_share(snapshot, limits, kind_of(name));
    if (amount > 0) request_limits_[name] = std::llround(std::ceil(static_cast<double>(amount) * factor));
  }
}

Trace TrialNodes::load_of(const Outlook& outlook, double coincidence) const {
  Trace load = outlook.peaks;
  if (coincidence >= 1) {
    for (double& peak : load) peak += (coincidence - 1) * std::max(0.0, outlook.highest - peak);
    return load;
  }
  // The margins of n independent pods add up to √n of one, and n pods like this one fill a node.
  const double independent = std::sqrt(std::min(1.0, std::ranges::max(load) / ceiling_));
  const double kept = std::lerp(outlook.steady, 1.0, std::lerp(independent, 1.0, coincidence));
  for (double& peak : load) peak *= kept;
  return load;
}

Score TrialNodes::replay(std::span<const Item> items, int fold, const Spans& spans) const {
  const auto within = [](const std::vector<double>& held, const std::vector<double>& more, double limit) {
    return std::ranges::equal(held, more, [&](double a, double b) { return a + b <= limit * (1 + 1e-9); });
  };
  std::vector<Bin> bins;
  for (std::size_t index = 0; index < items.size(); ++index) {
    const Item& item = items[index];
    auto bin =
        std::find_if(bins.end() - std::min(std::ssize(bins), open_nodes), bins.end(), [&](const Bin& open) {
          return within(open.requests, item.requests, 1) && within(open.load, item.load, ceiling_);
        });
    if (bin == bins.end())
      bin = bins.insert(bin, {Trace(spans.ahead), std::vector<double>(item.requests.size())});
    add_to(bin->load, item.load);
    add_to(bin->requests, item.requests);
    bin->items.push_back(index);
  }

  Score score;
  for (const Bin& bin : bins) {
    const std::size_t slots = items[0].source->used.size() / Spans::folds / spans.ahead;
    for (int period = 0; period < spans.ahead; ++period) {
      Trace used(slots);
      double load = 0;
      bool measured = false;
      for (const std::size_t index : bin.items) {
        // A pod that was not measured throughout is left out of both sums.
        const auto own =
            std::span(items[index].source->used).subspan((fold * spans.ahead + period) * slots, slots);
        if (!std::ranges::all_of(own, known)) continue;
        add_to(used, own);
        load += items[index].load[period];
        measured = true;
      }
      if (measured) score.add(std::ranges::max(used), load, spans.quantile);
    }
  }
  return score;
}

Score TrialNodes::worst_packing(std::span<const TrialPod> pods, double coincidence,
                                const Spans& spans) const {
  std::array<std::array<Score, orders>, Spans::folds> scores{};
  for_each_in_parallel(Spans::folds, [&](std::size_t fold) {
    std::vector<Item> items;
    for (const TrialPod& pod : pods) {
      const Outlook& outlook = pod.folds[fold];
      if (outlook.peaks.empty()) continue;
      Item item{&pod, load_of(outlook, coincidence)};
      for (const auto& [name, limit] : request_limits_) {
        item.requests.push_back(static_cast<double>(amount_of(pod.pod->requests, name)) /
                                static_cast<double>(limit));
      }
      const auto place = static_cast<double>(items.size());
      const double golden_ratio = (1 + std::sqrt(5.0)) / 2;
      item.rank[shuffled] = std::fmod(place * golden_ratio, 1);
      item.rank[replicas_together] = place;
      item.rank[largest_together] = -std::ranges::max(item.load);
      item.rank[most_discounted_together] = outlook.steady;
      items.push_back(std::move(item));
    }
    for (int order = 0; order < orders; ++order) {
      std::ranges::sort(items, {},
                        [&](const Item& item) { return std::pair(item.rank[order], item.source); });
      scores[fold][order] = replay(items, fold, spans);
    }
  });
  std::array<Score, orders> totals{};
  for (const auto& fold : scores) {
    for (int order = 0; order < orders; ++order) totals[order] += fold[order];
  }
  return std::ranges::min(totals, {}, &Score::coverage);
}

Calibration TrialNodes::calibrate(std::span<const TrialPod> pods, const Spans& spans) const {
  const Score plain = worst_packing(pods, 1, spans);
  // With too few node-periods to expect two misses, their absence proves nothing.
  if (static_cast<double>(plain.periods) * (1 - spans.quantile) < 2) return {};

  const bool plain_holds = plain.coverage() >= spans.quantile;
  int fails = plain_holds ? -1 : notches;
  int holds = plain_holds ? notches : 2 * notches;
  Score score = plain_holds ? plain : worst_packing(pods, 2, spans);
  while (holds - fails > 1) {
    const int middle = (fails + holds) / 2;
    const Score tried = worst_packing(pods, static_cast<double>(middle) / notches, spans);
    if (tried.coverage() >= spans.quantile) {
      holds = middle;
      score = tried;
    } else {
      fails = middle;
    }
  }
  return {static_cast<double>(holds) / notches, score.periods, score.coverage(), plain.coverage()};
}

}  // namespace stowage
