#pragma once

#include <memory>
#include <vector>

#include "optimizer/ranks/launch.hpp"
#include "optimizer/workers.hpp"

namespace stowage {

class TaskPool;
class Transport;
struct Answer;
struct Message;

/// Rank 0 of several: the workers of one search, which are its own threads and those of every rank that calls
/// `follow`. Only for the thread that made it. Another rank's failure is thrown here, as an InputError that
/// names the rank.
///
///     Leader leader(launch);   // before anything that can fail, so that no rank is left waiting
///     leader.gather(snapshot, settings, control.threads);
///     optimize_on(leader, snapshot, settings, control);
class Leader final : public Workers {
 public:
  /// Initialises MPI. Throws InputError when the ranks cannot connect, or the build has no MPI.
  explicit Leader(const Launch& launch);

  /// Ends the other ranks, whatever they are doing, and waits for them.
  ~Leader() override;

  /// Waits until every rank has read its input, and throws InputError unless all have read the same.
  /// `threads` are this rank's, 0 for every core.
  void gather(const Snapshot& snapshot, const Settings& settings, int threads);

  int count() const override;
  void prepare(const PlanSteps& start, const std::vector<Provision>& shortlist) override;
  std::vector<TaskResult> run(const Planner& planner, std::span<const Task> tasks,
                              const Effort& limit) override;

  /// By rank.
  std::vector<int> tasks_done() const;

 private:
  struct Rank {
    int threads = 0;
    int free = 0;  ///< Threads that could take a task now.
    int tasks_done = 0;
  };

  void tell_all(const Message& message);
  bool hand_out(TaskPool& own, std::size_t index, const Task& task, const Effort& limit);
  bool take_in(TaskPool& own, std::vector<TaskResult>& results);
  void note(int rank, Answer answer, std::vector<TaskResult>& results);

  std::unique_ptr<Transport> transport_;
  std::vector<Rank> ranks_;
  int running_ = 0;
};

}  // namespace stowage
