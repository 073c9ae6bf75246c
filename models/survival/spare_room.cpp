#include "models/survival/spare_room.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "models/rules/capacity.hpp"

namespace stowage {
namespace {

/// Each costs a row in every column, so only those with the most pods get one.
constexpr std::size_t most_refuges = 12;

/// The linear program gets a row for the loss of each of the largest domains.
constexpr std::size_t most_floors_a_row = 4;

/// The kept nodes of one refuge, less any one domain, must supply `required` of one resource.
struct RoomRow : SupplyFloor {
  int column = 0;
  Survive extent = Survive::none;
  std::vector<int> domain_of;                     ///< By node.
  std::vector<std::pair<double, int>> by_supply;  ///< What each domain could supply, the most first.
};

/// By class: the running pods and future replicas that no excuse covers. A pod outside its refuge needs no
/// room there while its node lasts.
std::vector<int> pods_in_need(const Problem& problem, Survive extent, std::span<const int> excuses) {
  std::vector<int> pods(problem.class_count());
  for (PodId pod = 0; pod < problem.pod_count(); ++pod) {
    const PodFacts& facts = problem.pod(pod);
    if (facts.home != no_node && is_replaced_when_lost(problem, pod) &&
        problem.refuge(facts.kind).contains(facts.home))
      ++pods[facts.kind];
  }
  if (extent == Survive::none) {
    for (const PodId pod : problem.future_replicas()) ++pods[problem.pod(pod).kind];
  }
  for (ClassId kind = 0; kind < problem.class_count(); ++kind)
    pods[kind] = std::max(0, pods[kind] - excuses[kind]);
  return pods;
}

std::vector<NodeSet> chief_refuges(const Problem& problem, const std::vector<int>& pods) {
  std::map<int, std::pair<int, ClassId>> by_number;
  for (ClassId kind = 0; kind < problem.class_count(); ++kind) {
    if (pods[kind] > 0)
      by_number.try_emplace(problem.refuge_number(kind), 0, kind).first->second.first += pods[kind];
  }
  std::vector<std::pair<int, ClassId>> ranked;
  ranked.reserve(by_number.size());
  for (const auto& [number, refuge] : by_number) ranked.push_back(refuge);
  std::ranges::sort(ranked, std::greater());
  ranked.resize(std::min(ranked.size(), most_refuges));
  std::vector<NodeSet> refuges = {
      NodeSet(problem.node_count(), [&](NodeId node) { return problem.node(node).takes_pods; })};
  for (const auto& [count, kind] : ranked) {
    if (problem.refuge(kind) != refuges.front()) refuges.push_back(problem.refuge(kind));
  }
  return refuges;
}

/// What the node's own pods leave of it. An overfull node may stay as it is.
double supply_on(const Placement& start, NodeId node, int column) {
  const Problem& problem = start.problem();
  Amount room = std::max(problem.sizes().limit(node)[column], start.requested(node)[column]);
  if (problem.is_new(node)) return static_cast<double>(room - start.requested(node)[column]);
  for (const PodId pod : start.pods_on(node)) {
    const PodClass& kind = problem.kind_of(pod);
    if (kind.node_bound && !kind.terminating) room -= problem.sizes().request(problem.pod(pod).kind)[column];
  }
  return static_cast<double>(room);
}

void add_domains(const Problem& problem, RoomRow& row) {
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    const int domain = row.extent == Survive::zone ? problem.node(node).zone + 1 : node;
    row.domain_of.push_back(domain);
    while (std::ssize(row.by_supply) <= domain) row.by_supply.emplace_back(0, row.by_supply.size());
    row.by_supply[domain].first += row.supply[node];
  }
  std::ranges::sort(row.by_supply, std::greater());
  if (row.extent == Survive::none) row.by_supply.clear();
}

/// What the nodes that exist supply, after the worst loss.
double left_today(const Problem& problem, const RoomRow& row) {
  std::map<int, double> by_domain;
  double all = 0;
  double lost = 0;
  for (NodeId node = 0; node < problem.existing_count(); ++node) {
    all += row.supply[node];
    lost = std::max(lost, by_domain[row.domain_of[node]] += row.supply[node]);
  }
  return row.extent == Survive::none ? all : all - lost;
}

void add_rows(const Placement& start, Survive extent, std::span<const int> excuses,
              std::vector<RoomRow>& rows) {
  const Problem& problem = start.problem();
  const Sizes& sizes = problem.sizes();
  const std::vector<int> pods = pods_in_need(problem, extent, excuses);
  for (const NodeSet& refuge : chief_refuges(problem, pods)) {
    std::vector<double> demand(sizes.width());
    for (ClassId kind = 0; kind < problem.class_count(); ++kind) {
      if (pods[kind] == 0 || !refuge.includes(problem.refuge(kind))) continue;
      for (int column = 0; column < sizes.width(); ++column)
        demand[column] += pods[kind] * static_cast<double>(sizes.request(kind)[column]);
    }
    for (int column = 0; column < sizes.width(); ++column) {
      RoomRow row{{demand[column], std::vector<double>(problem.node_count())}, column, extent};
      for (const NodeId node : refuge.members())
        row.supply[node] = std::min(demand[column], supply_on(start, node, column));
      add_domains(problem, row);
      // Never more than the snapshot's own nodes give, so that keeping them all is always enough.
      row.required = std::min(row.required, left_today(problem, row));
      if (row.required > 0) rows.push_back(std::move(row));
    }
  }
}

class RoomAfterLoss final : public Cloned<RoomAfterLoss, Rule> {
 public:
  RoomAfterLoss(const Placement& start, std::vector<RoomRow> rows)
      : rows_(std::make_shared<const std::vector<RoomRow>>(std::move(rows))),
        totals_(rows_->size()),
        by_zone_(rows_->size()),
        name_(start.problem().settings().survive == Survive::none ? "growth" : "survive") {
    for (std::size_t i = 0; i < rows_->size(); ++i) {
      if ((*rows_)[i].extent == Survive::zone) by_zone_[i].resize((*rows_)[i].by_supply.size());
    }
    for (const NodeId node : start.kept_nodes()) count_kept(start, node, 1);
  }

  std::string_view name() const override { return name_; }
  bool concerns(ClassId /*kind*/) const override { return false; }
  bool admits(const Placement& /*placement*/, PodId /*pod*/, NodeId /*node*/) const override { return true; }
  std::string explain(const Placement& /*placement*/, PodId /*pod*/, NodeId /*node*/) const override {
    return "";
  }

  void count_kept(const Placement& /*placement*/, NodeId node, int change) override {
    for (std::size_t i = 0; i < totals_.size(); ++i) {
      const RoomRow& row = (*rows_)[i];
      totals_[i] += change * row.supply[node];
      if (row.extent == Survive::zone) by_zone_[i][row.domain_of[node]] += change * row.supply[node];
    }
    short_.reset();
  }

  bool settled(const Placement& placement) const override { return short_of(placement) < 0; }

  std::optional<std::string> complaint(const Placement& placement) const override {
    const int at = short_of(placement);
    if (at < 0) return std::nullopt;
    const RoomRow& row = (*rows_)[at];
    const std::string& resource = placement.problem().sizes().columns()[row.column].name;
    const std::string_view when =
        row.extent == Survive::zone ? "after the loss of a zone" : "after the loss of a node";
    return fmt::format("{}, pods that need {} of {} would have {} on the kept nodes that suit them",
                       row.extent == Survive::none ? "with growth" : when,
                       describe_amount(resource, row.required), resource,
                       describe_amount(resource, left_in(placement, at)));
  }

 private:
  double left_in(const Placement& placement, int at) const {
    const RoomRow& row = (*rows_)[at];
    if (row.extent == Survive::zone) return totals_[at] - std::ranges::max(by_zone_[at]);
    const auto largest =
        std::ranges::find_if(row.by_supply, [&](const auto& each) { return placement.kept(each.second); });
    return totals_[at] - (largest == row.by_supply.end() ? 0 : largest->first);
  }

  int short_of(const Placement& placement) const {
    for (int at = 0; !short_ && at < std::ssize(totals_); ++at) {
      if (left_in(placement, at) < (*rows_)[at].required * (1 - 1e-9)) short_ = at;
    }
    short_ = short_.value_or(-1);
    return *short_;
  }

  std::shared_ptr<const std::vector<RoomRow>> rows_;
  std::vector<double> totals_;
  std::vector<std::vector<double>> by_zone_;
  std::string_view name_;
  mutable std::optional<int> short_;  ///< The row that is short, or -1. Forgotten when the kept nodes change.
};

void add_floors(const RoomRow& row, std::vector<SupplyFloor>& floors) {
  if (row.extent == Survive::zone) {
    for (std::size_t rank = 0; rank < std::min(row.by_supply.size(), most_floors_a_row); ++rank) {
      SupplyFloor& floor = floors.emplace_back(row.required, row.supply);
      for (std::size_t node = 0; node < floor.supply.size(); ++node) {
        if (row.domain_of[node] == row.by_supply[rank].second) floor.supply[node] = 0;
      }
    }
    return;
  }
  // Whichever nodes are kept, the largest of them is no smaller than the smallest that there is.
  double smallest = 0;
  for (const auto& [supply, node] : row.by_supply) smallest = supply > 0 ? supply : smallest;
  const double largest = row.by_supply.empty() ? 0 : row.by_supply.front().first;
  floors.push_back({row.required + smallest, row.supply, largest - smallest});
}

}  // namespace

SpareRoom spare_room_for(const Placement& start, const Survival& survival) {
  const Survive survive = start.problem().settings().survive;
  std::vector<RoomRow> rows;
  if (survive != Survive::none) add_rows(start, survive, survival.excuses(survive), rows);
  if (!start.problem().future_replicas().empty())
    add_rows(start, Survive::none, survival.excuses(Survive::none), rows);
  SpareRoom room;
  for (const RoomRow& row : rows) add_floors(row, room.floors);
  if (!rows.empty()) room.rule = std::make_unique<RoomAfterLoss>(start, std::move(rows));
  return room;
}

}  // namespace stowage
