#include "planner/standby_room.hpp"

#include <algorithm>

namespace stowage {
namespace {

class StandbyRoom final : public Cloned<StandbyRoom, Term> {
 public:
  StandbyRoom(const Placement& start, std::vector<const Standby*> standbys)
      : standbys_(std::move(standbys)), taken_(standbys_.size()) {
    for (NodeId node = 0; node < std::ssize(standbys_); ++node) count(start, no_pod, node, 0);
  }

  void count(const Placement& placement, PodId /*pod*/, NodeId node, int /*change*/) override {
    if (standbys_[node] == nullptr) return;
    total_ -= taken_[node];
    total_ += taken_[node] = taken(placement, node, no_pod, no_pod);
  }

  double value(const Placement& /*placement*/) const override { return total_; }
  double full(const Placement& placement) const override { return StandbyRoom(placement, standbys_).total_; }

  double estimate(const Placement& placement, const Exchange& exchange) const override {
    const auto change = [&](NodeId node, PodId in, PodId out) {
      return node == no_node || standbys_[node] == nullptr ? 0
                                                           : taken(placement, node, in, out) - taken_[node];
    };
    return change(exchange.to, exchange.pod, exchange.other) +
           change(exchange.from, exchange.other, exchange.pod);
  }

 private:
  int taken(const Placement& placement, NodeId node, PodId in, PodId out) const {
    const Problem& problem = placement.problem();
    const Sizes& sizes = problem.sizes();
    for (int column = 0; column < sizes.width(); ++column) {
      const Amount room = standbys_[node]->room[column];
      const Amount used = placement.requested(node)[column] + sizes.request(problem.size_of(in))[column] -
                          sizes.request(problem.size_of(out))[column];
      if (room > 0 && used + room > sizes.limit(node)[column]) return 1;
    }
    return 0;
  }

  std::vector<const Standby*> standbys_;  ///< By node, or null.
  std::vector<int> taken_;
  int total_ = 0;
};

}  // namespace

std::unique_ptr<Term> make_standby_room_term(const Placement& start) {
  std::vector<const Standby*> by_node;
  for (const Standby& standby : start.problem().standbys()) {
    if (std::ranges::none_of(standby.room, [](Amount room) { return room > 0; })) continue;
    by_node.resize(start.problem().node_count());
    by_node[standby.node] = &standby;
  }
  return by_node.empty() ? nullptr : std::make_unique<StandbyRoom>(start, std::move(by_node));
}

}  // namespace stowage
