#include "scheduler/fleet/auction.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <xxhash.h>

namespace stowage {
namespace {

using Strategy = DispatchPolicy::Strategy;

std::string domain_key(const Job::Reach& reach) {
  return reach.spread_by.empty() ? "cluster" : reach.spread_by;
}

struct Bid {
  Member* member = nullptr;
  Member::Offer offer;
  ClusterVerdict verdict;
  int* domain = nullptr;  ///< The group's replicas there. Null when the cluster is out of the job's reach.
  std::int64_t most = 0;  ///< New replicas.
  std::uint64_t lot =
      0;  ///< Breaks ties. It is the same each time, so that a job that grows keeps its order.
  int share = 0;
  std::optional<Member::Fit> fit;

  const Pod& pod() const { return offer.admission.creation.pod; }
  bool passed() const { return verdict.filter.empty(); }

  void drop(const char* filter, std::string reason) {
    if (passed()) verdict = {member->name(), filter, std::move(reason)};
  }
};

class Auction {
 public:
  Auction(const Job& job, std::span<Member* const> members, const DispatchPolicy& policy)
      : job_(job), reach_(job.reach), policy_(policy), needed_(job.replicas) {
    const std::uint64_t draw = XXH3_64bits_withSeed(job.name.data(), job.name.size(), policy.seed);
    bids_.reserve(members.size());
    for (Member* member : members) {
      Bid& bid = bids_.emplace_back(member, member->offer(job), ClusterVerdict{member->name()});
      bid.lot = XXH3_64bits_withSeed(member->name().data(), member->name().size(), draw);
      filter_by_place(bid);
      // Replicas in a fatal cluster are as good as lost, but those in a silent one may well be running.
      if (member->grade() != Grade::fatal) needed_ = std::max(0, needed_ - bid.offer.existing);
      if (bid.offer.existing > 0 && member->grade() != Grade::fatal) home_ = member;
    }
  }

  Decision decide() && {
    for (Bid& bid : bids_) filter_by_room(bid);
    const bool placed = needed_ == 0 || (divides() ? divide() : choose_one());
    Decision decision{.waiting = placed ? 0 : needed_};
    for (Bid& bid : bids_) {
      if (!placed) bid.share = 0;
      const int existing = bid.member->grade() == Grade::fatal ? 0 : bid.offer.existing;
      if (existing + bid.share > 0)
        decision.allotments.push_back({bid.member->name(), existing + bid.share, existing, book(bid)});
      decision.verdicts.push_back(std::move(bid.verdict));
    }
    return decision;
  }

 private:
  bool divides() const { return reach_.divisible && !job_.gang; }

  void filter_by_place(Bid& bid) {
    bid.verdict = verdict_by_place(job_, *bid.member);
    if (!bid.passed()) return;
    bid.domain = &domains_[bid.member->labels().at(domain_key(reach_))];
    *bid.domain += reach_.group.empty() ? bid.offer.existing : bid.member->replicas_of_group(reach_.group);
  }

  void filter_by_room(Bid& bid) const {
    if (!bid.passed()) return;
    const Member::Offer& offer = bid.offer;
    const int least = divides() ? std::min(needed_, 1) : needed_;
    const std::int64_t by_buffer = bid.member->within_buffer(bid.pod(), policy_.buffer);
    const std::int64_t by_load = bid.member->within_load(bid.pod(), policy_.max_load);
    bid.most = std::min({offer.most, by_buffer, by_load});
    if (!offer.admission.result.refusal.empty()) {
      bid.drop("queue", offer.admission.result.refusal);
    } else if (!divides() && home_ != nullptr && offer.existing == 0) {
      bid.drop("topology", fmt::format("the job runs in {}, and may not be divided", home_->name()));
    } else if (offer.most < least && offer.room.nodes == 0) {
      bid.drop("capacity", "no open node suits the job's selector, tolerations and partition");
    } else if (offer.most < least) {
      bid.drop(offer.held_by_queue ? "queue" : "capacity",
               fmt::format("{} room for {} of {}{}",
                           offer.held_by_queue ? "its queue's maximum leaves" : "its nodes have", offer.most,
                           needed_, bid.member->remark_on_size(bid.pod())));
    } else if (by_buffer < least) {
      bid.drop("capacity", fmt::format("the job would eat into the buffer of {:g}%", 100 * policy_.buffer));
    } else if (by_load < least) {
      bid.drop("load", fmt::format("its load would be {:.1f}%, over the limit of {:g}%",
                                   100 * bid.member->load_with(bid.pod(), least), 100 * policy_.max_load));
    } else if (!divides() && skews(bid, needed_)) {
      bid.drop("topology", fmt::format("the skew between domains would pass {}", reach_.max_skew));
    } else {
      bid.verdict.score = score_of(bid, least);
    }
  }

  bool skews(const Bid& bid, int more) const {
    if (reach_.max_skew == 0 || more == 0) return false;
    int least = *bid.domain + more;
    for (const auto& [name, replicas] : domains_)
      least = &replicas == bid.domain ? least : std::min(least, replicas);
    return *bid.domain + more - least > reach_.max_skew;
  }

  double score_of(const Bid& bid, int replicas) const {
    if (policy_.strategy == Strategy::most_room) return static_cast<double>(room_of(bid) - replicas);
    if (policy_.strategy == Strategy::lowest_load) return bid.member->load_with(bid.pod(), replicas);
    // Jobs of no group are spread evenly among all that has been dispatched.
    return replicas + (reach_.group.empty() && reach_.spread_by.empty()
                           ? static_cast<double>(bid.member->booked_replicas())
                           : *bid.domain);
  }

  static std::int64_t room_of(const Bid& bid) {
    return bid.offer.held_by_queue ? bid.offer.most : bid.offer.room.replicas;
  }

  double weight_of(const Bid& bid) const {
    if (!reach_.weights.empty()) {
      const auto given = reach_.weights.find(bid.member->name());
      return given == reach_.weights.end() ? 0 : given->second;
    }
    return policy_.strategy == Strategy::even_spread ? 1
                                                     : static_cast<double>(room_of(bid) + bid.offer.existing);
  }

  /// Whether the bid's share fits under every rule. If not, it learns how much does.
  bool confirm(Bid& bid) const {
    if (!bid.fit || std::ssize(bid.fit->moves) != bid.share)
      bid.fit = bid.member->fit(job_, bid.offer, bid.share);
    const auto fits = std::ssize(bid.fit->moves);
    if (fits == bid.share) return true;
    bid.most = fits;
    if (fits == 0 || !divides())
      bid.drop("capacity", fmt::format("its nodes take {} of {}; {}", fits, needed_, bid.fit->obstacle));
    return false;
  }

  bool choose_one() {
    std::vector<Bid*> ranked;
    for (Bid& bid : bids_) {
      if (bid.passed()) ranked.push_back(&bid);
    }
    const double sense = policy_.strategy == Strategy::most_room ? -1 : 1;
    std::ranges::sort(ranked, {},
                      [&](const Bid* bid) { return std::pair(sense * bid->verdict.score, bid->lot); });
    return std::ranges::any_of(ranked, [&](Bid* bid) {
      bid->share = needed_;
      if (!confirm(*bid)) bid->share = 0;
      return bid->share > 0;
    });
  }

  /// Sainte-Laguë's method, from the replicas that exist. It gives one replica at a time, so more never means
  /// fewer for anyone.
  bool apportion() {
    for (Bid& bid : bids_) {
      if (bid.domain != nullptr) *bid.domain -= std::exchange(bid.share, 0);
    }
    for (int seat = 0; seat < needed_; ++seat) {
      Bid* best = nullptr;
      std::tuple<int, double, std::uint64_t> highest;
      for (Bid& bid : bids_) {
        if (!bid.passed() || bid.share >= bid.most) continue;
        const bool by_domain = policy_.strategy == Strategy::even_spread && reach_.weights.empty();
        const std::tuple claim(by_domain ? -*bid.domain : 0,
                               weight_of(bid) / (2.0 * (bid.offer.existing + bid.share) + 1), bid.lot);
        if ((best != nullptr && claim < highest) || skews(bid, 1)) continue;
        best = &bid;
        highest = claim;
      }
      if (best == nullptr) return false;
      ++best->share;
      ++*best->domain;
    }
    return true;
  }

  bool divide() {
    while (apportion()) {
      if (std::ranges::all_of(bids_, [&](Bid& bid) { return bid.share == 0 || confirm(bid); })) return true;
    }
    for (Bid& bid : bids_) {
      const bool full = bid.share >= bid.most;
      bid.drop(full ? "capacity" : "topology",
               fmt::format("{} {} of {}, and the others too few of the rest",
                           full ? "it takes" : "the limit on skew allows it", bid.share, needed_));
    }
    return false;
  }

  Plan book(Bid& bid) const {
    if (bid.share == 0) return {};
    if (divides() && bid.pod().controller == Controller::job)
      bid.fit->creation.pod.labels[std::string(divided_label)] = "true";
    bid.member->book(bid.fit->creation, bid.fit->moves);
    Plan plan{.settings = bid.member->settings()};
    plan.waves.push_back(std::move(bid.fit->moves));
    plan.creates.push_back(std::move(bid.fit->creation));
    return plan;
  }

  const Job& job_;
  const Job::Reach& reach_;
  const DispatchPolicy& policy_;
  int needed_;
  const Member* home_ = nullptr;
  std::vector<Bid> bids_;
  std::map<std::string, int> domains_;
};

}  // namespace

ClusterVerdict verdict_by_place(const Job& job, const Member& member) {
  const Job::Reach& reach = job.reach;
  const Labels& labels = member.labels();
  const auto is_among = [&](const char* key, const std::vector<std::string>& values) {
    const auto own = labels.find(key);
    return values.empty() || (own != labels.end() && std::ranges::count(values, own->second) > 0);
  };
  const auto outside = [&](std::string reason) {
    return ClusterVerdict{member.name(), "topology", std::move(reason)};
  };
  const auto weight = reach.weights.find(member.name());
  if (member.grade() == Grade::fatal) return {member.name(), "health", "it is graded fatal"};
  if (!member.unavailable.empty()) return {member.name(), "health", member.unavailable};
  if (!is_among("cluster", reach.clusters))
    return outside(fmt::format("it is not among the job's clusters: {}", fmt::join(reach.clusters, ", ")));
  if (!is_among("region", reach.regions))
    return outside(fmt::format("it is not in {}", fmt::join(reach.regions, " or ")));
  if (!reach.cluster_selector.matches(labels)) return outside("it does not match the job's cluster selector");
  if (!reach.weights.empty() && (weight == reach.weights.end() || weight->second == 0))
    return outside("the job gives it no weight");
  if (!labels.contains(domain_key(reach)))
    return outside(fmt::format("it has no label {} to spread by", reach.spread_by));
  return {member.name()};
}

Decision hold_auction(const Job& job, std::span<Member* const> members, const DispatchPolicy& policy) {
  return Auction(job, members, policy).decide();
}

}  // namespace stowage
