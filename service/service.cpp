#include "service/service.hpp"

#include <utility>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "service/obsolete_plans.hpp"
#include "service/refusal.hpp"
#include "service/store/store_error.hpp"

namespace stowage::service {
namespace {

constexpr Seconds tick_interval{0.05};
constexpr Seconds rest_after_failure{1};
constexpr Seconds failure_remembered{5};

}  // namespace

Service::Service(const std::optional<std::filesystem::path>& file, ServicePolicy policy, Log log)
    : log_(std::move(log)) {
  try {
    engine_.emplace(file, std::move(policy), now());
  } catch (const StoreError& error) {
    throw InputError({file.value_or("").string()}, error.what());
  }
  worker_ = std::thread([this] { serve(); });
  upkeep_ = std::thread([this] { keep_up(); });
}

Service::~Service() {
  wake_all();
  upkeep_.join();
  {
    const std::scoped_lock lock(mutex_);
    ending_ = true;
  }
  has_tasks_.notify_one();
  worker_.join();
}

/// Setting the machine's clock makes no cluster stale and no plan expire.
Time Service::now() const { return started_ + (std::chrono::steady_clock::now() - steady_start_); }

bool Service::is_failing() const { return now() - Time(failed_at_.load()) < failure_remembered; }

bool Service::pause(Seconds time) {
  std::unique_lock lock(mutex_);
  return !woken_.wait_for(lock, time, [&] { return awake_.load(); });
}

void Service::wake_all() {
  const std::scoped_lock lock(mutex_);
  awake_ = true;
  woken_.notify_all();
}

void Service::run(std::function<void(Engine&, Time)> step) {
  std::future<std::exception_ptr> done;
  {
    const std::scoped_lock lock(mutex_);
    done = tasks_.emplace_back(std::move(step)).done.get_future();
  }
  has_tasks_.notify_one();
  if (const std::exception_ptr failure = done.get()) std::rethrow_exception(failure);
}

void Service::serve() {
  Time next_tick = now();
  while (true) {
    std::vector<Task> tasks;
    {
      std::unique_lock lock(mutex_);
      has_tasks_.wait_for(lock, next_tick - now(), [&] { return ending_ || !tasks_.empty(); });
      if (ending_ && tasks_.empty()) return;
      tasks.swap(tasks_);
    }
    if (!tasks.empty()) transact(tasks);
    if (now() < next_tick) continue;
    // In a transaction of its own, so that its failure is no caller's.
    std::vector<Task> tick(1);
    tick[0].step = [](Engine& engine, Time time) {
      try {
        engine.tick(time);
      } catch (const InputError& error) {
        throw std::logic_error(error.what());
      }
    };
    const bool lasted = transact(tick);
    next_tick = now() + (lasted ? tick_interval : rest_after_failure);
  }
}

bool Service::transact(std::vector<Task>& tasks) {
  bool lasted = true;
  try {
    if (must_reload_) {
      engine_->store.roll_back();
      engine_->reload();
      must_reload_ = false;
    }
    engine_->store.begin();
    for (Task& task : tasks) {
      try {
        task.step(*engine_, now());
      } catch (const Refusal&) {
        task.failure = std::current_exception();
      } catch (const InputError&) {
        task.failure = std::current_exception();
      }
    }
    engine_->store.commit();
  } catch (const std::exception& error) {
    if (!is_failing()) log_(fmt::format("a transaction was undone: {}", error.what()));
    for (Task& task : tasks) task.failure = std::make_exception_ptr(StoreError(error.what()));
    lasted = false;
    failed_at_ = now().count();
    must_reload_ = true;
  }
  // Each exception is handed over whole: ThreadSanitizer cannot see the count that keeps a shared one alive.
  for (Task& task : tasks) task.done.set_value(std::move(task.failure));
  return lasted;
}

/// Planning takes long, so it has this thread, and the engine is only given the results.
void Service::keep_up() {
  while (pause(std::min(policy().upkeep_interval / 4, Seconds(1)))) {
    std::vector<std::shared_ptr<const ClusterInput>> due;
    try {
      due = call([](Engine& engine, Time time) { return engine.upkeep_due(time); });
    } catch (const StoreError&) {
      continue;
    }
    for (const auto& input : due) {
      if (!pause({})) return;
      try {
        const std::vector<PlanRecord> plans = upkeep_plans(*input);
        // In one step, so that nobody decides on one of a report's plans without seeing the other.
        run([&](Engine& engine, Time time) { engine.offer(plans, time); });
        const auto latest = call([&](Engine& engine, Time) { return engine.clusters.input_of(input->name); });
        if (latest != input) drop_obsolete_plans(*this, input->name, latest->snapshot);
      } catch (const std::exception& error) {
        log_(fmt::format("{}: no recovery or rebalancing: {}", input->name, error.what()));
      }
    }
  }
}

}  // namespace stowage::service
