#include "optimizer/ranks/leader.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "cluster/fingerprint.hpp"
#include "cluster/input_error.hpp"
#include "optimizer/ranks/task_pool.hpp"
#include "optimizer/ranks/transport.hpp"

namespace stowage {
namespace {

void require_same(int rank, const Hello& theirs, const Hello& ours) {
  if (theirs.snapshot != ours.snapshot) {
    throw InputError(
        fmt::format("rank {} on {} read another snapshot than rank 0 (fingerprint {}, not {}): give every "
                    "rank the same files",
                    rank, theirs.host, theirs.snapshot, ours.snapshot));
  }
  if (theirs.settings != ours.settings) {
    throw InputError(
        fmt::format("rank {} on {} has other settings than rank 0: give every rank the same config, --allow, "
                    "--evaluations and --seed",
                    rank, theirs.host));
  }
}

}  // namespace

Leader::Leader(const Launch& launch) : transport_(open_transport(launch)), ranks_(launch.size) {}

Leader::~Leader() {
  tell_all({.subject = Topic::end});
  // A rank that is still sending cannot end until it has been heard out.
  for (std::size_t ended = 1; ended < ranks_.size();)
    ended += transport_->wait().subject == Topic::end ? 1 : 0;
}

void Leader::tell_all(const Message& message) {
  for (int rank = 1; rank < std::ssize(ranks_); ++rank) transport_->send(rank, message.subject, message.body);
}

void Leader::gather(const Snapshot& snapshot, const Settings& settings, int threads) {
  const Hello ours{.snapshot = fingerprint_of(snapshot), .settings = fingerprint_of(settings)};
  ranks_[0].threads = ranks_[0].free = usable_threads(threads);
  for (std::size_t heard = 1; heard < ranks_.size(); ++heard) {
    const Message message = transport_->wait();
    if (message.subject == Topic::failure) throw InputError(message.body);
    const auto theirs = unpack<Hello>(message.body);
    require_same(message.from, theirs, ours);
    ranks_[message.from].threads = theirs.threads;
  }
}

int Leader::count() const {
  int threads = 0;
  for (const Rank& rank : ranks_) threads += rank.threads;
  return threads;
}

void Leader::prepare(const PlanSteps& start, const std::vector<Provision>& shortlist) {
  tell_all({.subject = Topic::begin, .body = pack(Beginning{start, shortlist})});
}

std::vector<TaskResult> Leader::run(const Planner& planner, std::span<const Task> tasks,
                                    const Effort& limit) {
  std::vector<TaskResult> results(tasks.size());
  TaskPool own(planner);
  std::size_t next = 0;
  bool stopping = false;
  for (Naps naps;;) {
    const bool more = next < tasks.size() && !reached(limit);
    if (!more && running_ == 0) return results;
    if (!stopping && limit.stop != nullptr && limit.stop->load()) {
      stopping = true;
      own.stop();
      tell_all({.subject = Topic::stop});
    }
    if (take_in(own, results)) {
      naps = {};
    } else if (more && hand_out(own, next, tasks[next], limit)) {
      ++next;
    } else {
      naps.take();
    }
  }
}

/// False when no thread is free.
bool Leader::hand_out(TaskPool& own, std::size_t index, const Task& task, const Effort& limit) {
  const auto idlest = std::ranges::max_element(ranks_, {}, &Rank::free);
  if (idlest->free == 0) return false;
  Order order{index, task, limit.deadline.has_value()};
  if (limit.deadline) order.ticks_left = (*limit.deadline - Clock::now()).count();
  if (idlest == ranks_.begin()) {
    own.start(std::move(order));
  } else {
    transport_->send(static_cast<int>(idlest - ranks_.begin()), Topic::order, pack(order));
  }
  --idlest->free;
  ++running_;
  return true;
}

/// False when there is no news.
bool Leader::take_in(TaskPool& own, std::vector<TaskResult>& results) {
  if (auto answer = own.take()) {
    note(0, std::move(*answer), results);
    return true;
  }
  const std::optional<Message> message = transport_->poll();
  if (!message) return false;
  if (message->subject == Topic::failure) throw InputError(message->body);
  if (message->subject == Topic::ready) ranks_[message->from].free = ranks_[message->from].threads;
  if (message->subject == Topic::answer) note(message->from, unpack<Answer>(message->body), results);
  return true;
}

void Leader::note(int rank, Answer answer, std::vector<TaskResult>& results) {
  results.at(answer.index) = std::move(answer.result);
  ++ranks_[rank].free;
  ++ranks_[rank].tasks_done;
  --running_;
}

std::vector<int> Leader::tasks_done() const {
  std::vector<int> counts(ranks_.size());
  std::ranges::transform(ranks_, counts.begin(), &Rank::tasks_done);
  return counts;
}

}  // namespace stowage
