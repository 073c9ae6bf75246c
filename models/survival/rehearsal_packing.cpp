// How a rehearsal finds places for pods.

#include <algorithm>
#include <set>
#include <tuple>

#include "models/rules/capacity.hpp"
#include "models/survival/rehearsal.hpp"

namespace stowage {
namespace {

/// On a cluster of many nodes, a lost node's pods first try the few that had the best room before the loss.
/// Ranking all nodes again for each loss would take time as the square of their number.
constexpr std::size_t shortlist_length = 64;
constexpr std::size_t least_nodes_for_shortlists = 2 * shortlist_length;

/// A pod that so many nodes with room have refused is given up.
constexpr int most_refusals = 512;

bool keeps_apart(const PodClass& kind) {
  return !kind.constraints.anti_affinity.empty() ||
         std::ranges::any_of(kind.constraints.spread, &SpreadConstraint::hard);
}

}  // namespace

Amount Rehearsal::key_of(const Order& order, NodeId node) const {
  if (order.column < 0) return 0;
  return order.sign *
         (placement_.problem().sizes().limit(node)[order.column] - placement_.requested(node)[order.column]);
}

Amount Rehearsal::request_of(const Order& order, PodId pod) const {
  const Problem& problem = placement_.problem();
  return order.column < 0 ? 0 : problem.sizes().request(problem.pod(pod).kind)[order.column];
}

void Rehearsal::sort_for(const Order& order, std::span<const int> put_off, std::vector<PodId>& pods) {
  const Problem& problem = placement_.problem();
  std::map<int, std::ptrdiff_t> left;
  const auto choices_for = [&](ClassId kind) {
    const int number = problem.refuge_number(kind);
    const auto [entry, fresh] = left.try_emplace(number);
    if (!fresh) return entry->second;
    const auto in_refuge = [&](NodeId node) { return problem.refuge(kind).contains(node); };
    choices_.resize(std::max<std::size_t>(choices_.size(), number + 1), -1);
    if (choices_[number] < 0)
      choices_[number] =
          static_cast<int>(std::ranges::count_if(order.nodes, in_refuge, &std::pair<Amount, NodeId>::second));
    return entry->second = choices_[number] - std::ranges::count_if(lost_, in_refuge);
  };
  std::vector<std::tuple<bool, std::ptrdiff_t, bool, Amount, PodId>> keyed;
  keyed.reserve(pods.size());
  for (const PodId pod : pods) {
    const ClassId kind = problem.pod(pod).kind;
    keyed.emplace_back(!put_off.empty() && put_off[kind] > 0, choices_for(kind),
                       !keeps_apart(problem.kind(kind)), -request_of(order, pod), pod);
  }
  std::ranges::sort(keyed);
  std::ranges::transform(keyed, pods.begin(), [](const auto& key) { return std::get<4>(key); });
}

/// Classes of one shape have room on the same nodes, load apart.
int Rehearsal::shape_of(ClassId kind) {
  if (shape_of_[kind] >= 0) return shape_of_[kind];
  const Problem& problem = placement_.problem();
  std::vector<Amount> key(problem.sizes().request(kind),
                          problem.sizes().request(kind) + problem.sizes().width());
  key.push_back(problem.refuge_number(kind));
  work_ += 4;
  return shape_of_[kind] =
             shapes_.try_emplace(std::move(key), static_cast<int>(shapes_.size())).first->second;
}

std::span<const Rehearsal::Ranked::value_type> Rehearsal::large_enough(const Order& order,
                                                                       const Ranked& nodes, PodId pod) const {
  const Amount request = request_of(order, pod);
  if (request == 0) return nodes;
  if (order.sign > 0) return {std::ranges::lower_bound(nodes, std::pair(request, no_node)), nodes.end()};
  return {nodes.begin(), std::ranges::lower_bound(nodes, std::pair(1 - request, no_node))};
}

const std::vector<NodeId>& Rehearsal::shortlist_for(Order& order, PodId pod) {
  const Problem& problem = placement_.problem();
  const ClassId kind = problem.pod(pod).kind;
  const auto [entry, fresh] = order.shortlists.try_emplace(shape_of(kind));
  if (!fresh) return entry->second;
  const std::span request(problem.sizes().request(kind), problem.sizes().width());
  const auto is_within = [](Amount asked, Amount room) { return asked == 0 || asked <= room; };
  std::int64_t seen = 0;
  for (const auto& [key, node] : large_enough(order, order.nodes, pod)) {
    ++seen;
    if (problem.refuge(kind).contains(node) &&
        std::ranges::equal(request, std::span(room_).subspan(node * request.size(), request.size()),
                           is_within))
      entry->second.push_back(node);
    if (entry->second.size() == shortlist_length) break;
  }
  work_ += seen / 4;
  return entry->second;
}

/// A loss only adds load to the nodes that remain. On a full cluster this one look refuses most of them.
bool Rehearsal::is_over_at_peak(NodeId node, ClassId kind) const {
  const Sizes& sizes = placement_.problem().sizes();
  for (int curve = 0; curve < sizes.curve_count(); ++curve) {
    const auto [period, room] = peaks_[node * sizes.curve_count() + curve];
    const std::int32_t load = sizes.load(kind, curve)[period / Block::width].periods[period % Block::width];
    if (load > std::max(room, 0)) return true;
  }
  return false;
}

Rehearsal::Answer Rehearsal::try_on(NodeId node, PodId pod) {
  const Problem& problem = placement_.problem();
  const ClassId kind = problem.pod(pod).kind;
  if (!problem.refuge(kind).contains(node) ||
      !requests_fit(placement_, node, kind, problem.sizes().nothing()) || !present_[node])
    return Answer::no_room;
  work_ += 2;
  const auto refuses = [&](const auto& rule) {
    return rule->concerns(kind) && !rule->admits(placement_, pod, node);
  };
  if (!lost_.empty() && is_over_at_peak(node, kind)) return Answer::refused;
  if (!load_fits(placement_, node, kind, problem.sizes().nothing()) || std::ranges::any_of(rules_, refuses))
    return Answer::refused;
  change(pod, node, 1);
  return Answer::placed;
}

Rehearsal::Answer Rehearsal::place_by_shortlist(Order& order, PodId pod) {
  const auto takes_it = [&](NodeId node) { return try_on(node, pod) == Answer::placed; };
  const std::vector<NodeId>& shortlist = shortlist_for(order, pod);
  if (std::ranges::any_of(shortlist, takes_it)) return Answer::placed;
  if (shortlist.size() < shortlist_length) return Answer::refused;
  work_ += std::ssize(order.nodes) / 4;
  return std::ranges::any_of(large_enough(order, order.nodes, pod), takes_it, &Ranked::value_type::second)
             ? Answer::placed
             : Answer::refused;
}

Rehearsal::Answer Rehearsal::place_by_rank(const Order& order, PodId pod, Ranked& nodes) {
  std::span<const Ranked::value_type> candidates = large_enough(order, nodes, pod);
  // From the roomiest down, a node that fills up only moves back, so none before the bookmark has room now.
  Ranked::value_type* bookmark = nullptr;
  if (order.sign < 0 && nodes.size() >= least_nodes_for_shortlists) {
    bookmark =
        &bookmarks_.try_emplace(shape_of(placement_.problem().pod(pod).kind), nodes.front()).first->second;
    candidates = {std::ranges::lower_bound(candidates, *bookmark), candidates.end()};
  }
  int refusals = 0;
  std::int64_t seen = 0;
  for (const auto& entry : candidates) {
    work_ += ++seen % 4 == 0 ? 1 : 0;
    const Answer answer = try_on(entry.second, pod);
    if (bookmark != nullptr && refusals == 0) *bookmark = entry;
    if (answer == Answer::refused && ++refusals == most_refusals) break;
    if (answer != Answer::placed) continue;
    const std::pair now(key_of(order, entry.second), entry.second);
    const auto at = nodes.begin() + (&entry - nodes.data());
    const auto to = std::ranges::lower_bound(nodes, now);
    *at = now;
    to > at ? std::rotate(at, at + 1, to) : std::rotate(to, at, at + 1);
    return answer;
  }
  return refusals > 0 ? Answer::refused : Answer::no_room;
}

/// Returns those left over. One pod's coming can let in another, by affinity or spread.
std::vector<PodId> Rehearsal::pack(Order& order, std::vector<PodId> pods) {
  const bool by_shortlist = lost_.size() == 1 && order.nodes.size() >= least_nodes_for_shortlists;
  Ranked nodes;
  if (!by_shortlist)
    std::ranges::copy_if(order.nodes, std::back_inserter(nodes),
                         [&](const auto& each) { return present_[each.second]; });
  work_ += std::ssize(nodes) / 8 + std::ssize(pods);
  if (!by_shortlist && nodes.empty()) return pods;
  bookmarks_.clear();
  std::set<int> too_large;
  for (int pass = 0; pass < 3 && !pods.empty(); ++pass) {
    std::set<ClassId> refused;
    const auto placed = std::erase_if(pods, [&](PodId pod) {
      const ClassId kind = placement_.problem().pod(pod).kind;
      const Constraints& asks = placement_.problem().kind(kind).constraints;
      if (refused.contains(kind) || (pass > 0 && asks.affinity.empty() && asks.spread.empty()) ||
          (!too_large.empty() && too_large.contains(shape_of(kind))))
        return false;
      const Answer answer = by_shortlist ? place_by_shortlist(order, pod) : place_by_rank(order, pod, nodes);
      if (answer == Answer::refused) refused.insert(kind);
      if (answer == Answer::no_room) too_large.insert(shape_of(kind));
      return answer == Answer::placed;
    });
    if (placed == 0) break;
  }
  return pods;
}

}  // namespace stowage
