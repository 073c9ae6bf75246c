#include "scheduler/fleet/fleet.hpp"

#include <algorithm>
#include <tuple>

#include "scheduler/fleet/auction.hpp"

namespace stowage {

PreparedCluster::PreparedCluster(ClusterInput input) : member_(std::make_unique<Member>(std::move(input))) {}
PreparedCluster::PreparedCluster(PreparedCluster&& other) noexcept = default;
PreparedCluster& PreparedCluster::operator=(PreparedCluster&& other) noexcept = default;
PreparedCluster::~PreparedCluster() = default;

void PreparedCluster::book(const Plan& plan) { member_->book_again(plan); }

ClusterStanding PreparedCluster::standing() const { return member_->standing(); }

void Fleet::put(PreparedCluster cluster) {
  const std::string name = cluster.member_->name();
  clusters_.insert_or_assign(name, std::move(cluster));
}

void Fleet::set_unavailable(const std::string& name, const std::string& reason) {
  if (const auto found = clusters_.find(name); found != clusters_.end())
    found->second.member_->unavailable = reason;
}

Decision Fleet::dispatch(const Job& job) {
  std::vector<Member*> members;
  members.reserve(clusters_.size());
  for (auto& [name, cluster] : clusters_) members.push_back(cluster.member_.get());
  return hold_auction(job, members, policy_);
}

bool Fleet::knows(const Job& job) const {
  return std::ranges::any_of(clusters_, [&](const auto& each) { return each.second.member_->knows(job); });
}

std::vector<std::string> Fleet::within_reach(const Job& job) const {
  std::vector<std::string> names;
  for (const auto& [name, cluster] : clusters_) {
    if (verdict_by_place(job, *cluster.member_).filter.empty()) names.push_back(name);
  }
  return names;
}

std::int64_t Fleet::room_for(const Job& job) {
  std::int64_t room = 0;
  for (auto& [name, cluster] : clusters_) {
    Member& member = *cluster.member_;
    if (verdict_by_place(job, member).filter.empty()) room += member.offer(job).most;
  }
  return room;
}

std::vector<bool> Fleet::may_fit_after(const Bookings& ending, std::span<const Job* const> jobs) const {
  std::vector<std::int64_t> existing(jobs.size());
  std::vector<std::int64_t> room(jobs.size());
  for (const auto& [name, cluster] : clusters_) {
    const Member& member = *cluster.member_;
    const std::vector<Member::Offer> offers =
        member.offers_after(ending.contains(name) ? ending.at(name) : std::vector<const Plan*>(), jobs);
    for (std::size_t at = 0; at < jobs.size(); ++at) {
      const Job& job = *jobs[at];
      existing[at] += offers[at].existing;
      if (!verdict_by_place(job, member).filter.empty()) continue;
      const bool divides = job.reach.divisible && !job.gang;
      room[at] = divides ? room[at] + offers[at].most : std::max(room[at], offers[at].most);
    }
  }
  std::vector<bool> fits(jobs.size());
  for (std::size_t at = 0; at < jobs.size(); ++at) fits[at] = existing[at] + room[at] >= jobs[at]->replicas;
  return fits;
}

std::vector<ClusterStanding> Fleet::standings() const {
  std::vector<ClusterStanding> standings;
  standings.reserve(clusters_.size());
  for (const auto& [name, cluster] : clusters_) standings.push_back(cluster.standing());
  std::ranges::stable_sort(standings, {}, [](const ClusterStanding& each) {
    return std::tuple(!each.unavailable.empty(), each.grade, -each.room, each.load);
  });
  return standings;
}

}  // namespace stowage
