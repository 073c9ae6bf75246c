#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <type_traits>

#include "service/engine/engine.hpp"

namespace stowage::service {

/// Runs an engine on the real clock, for many threads. Calls that arrive together share one transaction, and
/// so one wait for the disk. None returns before that has been committed, so no caller sees what could be
/// lost.
class Service {
 public:
  using Log = std::function<void(std::string_view)>;

  /// `log` is told of failures that no caller hears of. Throws InputError when the file cannot be used.
  /// With no file, nothing outlasts the process.
  Service(const std::optional<std::filesystem::path>& file, ServicePolicy policy, Log log);
  ~Service();

  /// Returns what `step(engine, now)` does, or throws what it throws. StoreError means that it may not have
  /// lasted. All other callers wait for it, so it should be quick.
  template <typename Step>
  auto call(Step step) {
    std::optional<std::invoke_result_t<Step, Engine&, Time>> result;
    run([&](Engine& engine, Time now) { result.emplace(step(engine, now)); });
    return std::move(*result);
  }

  /// The same for a step with no result.
  void run(std::function<void(Engine&, Time)> step);

  const ServicePolicy& policy() const { return engine_->policy; }
  Time now() const;

  /// Whether a transaction has failed in the last few seconds.
  bool is_failing() const;

  /// Sleeps, and returns true unless `wake_all` has been called.
  bool pause(Seconds time);
  void wake_all();

  /// Turns true with `wake_all`.
  const std::atomic<bool>& is_ending() const { return awake_; }

 private:
  struct Task {
    std::function<void(Engine&, Time)> step;
    std::promise<std::exception_ptr> done;
    std::exception_ptr failure;
  };

  void serve();
  bool transact(std::vector<Task>& tasks);
  void keep_up();

  const Time started_ = std::chrono::system_clock::now().time_since_epoch();
  const std::chrono::steady_clock::time_point steady_start_ = std::chrono::steady_clock::now();
  Log log_;
  std::optional<Engine> engine_;
  bool must_reload_ = false;
  std::atomic<double> failed_at_ = 0;

  std::mutex mutex_;
  std::condition_variable has_tasks_;
  std::condition_variable woken_;
  std::vector<Task> tasks_;
  std::atomic<bool> awake_ = false;
  bool ending_ = false;
  std::thread worker_;
  std::thread upkeep_;
};

}  // namespace stowage::service
