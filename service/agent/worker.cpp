#include "service/agent/worker.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "live/apply/abort.hpp"
#include "live/apply/plan_progress.hpp"
#include "live/providers/provider.hpp"
#include "service/agent/cut_off.hpp"
#include "service/agent/events.hpp"
#include "service/agent/job_outcome.hpp"
#include "service/agent/round_apply.hpp"

namespace stowage {
namespace {

using Outcome = ApplyReport::Outcome;

/// No job of an apply is reported until it ends.
constexpr std::size_t most_jobs_an_apply = 200;

/// A new job's pods need only be bound, and every other job waits meanwhile.
constexpr ApplyOptions::Seconds wait_for_new_pods{60};

constexpr std::size_t most_warnings_remembered = 1000;

}  // namespace

Worker::Worker(const ServiceClient& service, const AgentOptions& options, SharedCache& cache)
    : service_(service),
      cluster_(options.cluster),
      tells_of_work_(options.tells_of_work),
      apply_(options.apply),
      warn_(options.apply.warn),
      client_(options.apply.connection),
      cache_(cache) {
  make_provider(apply_, PatientApi(client_, Seconds(0), nullptr));
  apply_.warn = [this](const std::string& warning) { warn_once(warning); };
}

void Worker::warn_once(const std::string& warning) {
  if (warned_.size() > most_warnings_remembered) warned_.clear();
  if (warned_.insert(warning).second) warn_(warning);
}

/// What is refused for one task does not hold up the others.
void Worker::guarded(const AgentTask& task, const std::function<void()>& step) {
  try {
    if (!*apply_.stop) step();
  } catch (const ApiError& error) {
    if (error.transient()) throw;
    warn_once(fmt::format("work {}: {}", task.id, error.what()));
  }
}

void Worker::tell(const AgentTask& task, const TaskNews& news) {
  Told& told = told_[task.id];
  if (told.news != news) told = {news};
  if (told.delivered) return;
  send_news(service_, cluster_, task.id, news);
  told.delivered = true;
  if (!tells_of_work_) return;
  const std::string name = task.is_job && task.fault.empty() ? task.creation().job : "a plan";
  apply_.report_progress(fmt::format("Work {} ({}): {}{}{}", task.id, name, news.state,
                                     news.reason.empty() ? "" : ": ", news.reason));
}

bool Worker::is_over(const AgentTask& task) const {
  return told_.contains(task.id) && told_.at(task.id).news.is_final();
}

bool Worker::is_begun(const AgentTask& task) const { return task.started || told_.contains(task.id); }

void Worker::cancel(const AgentTask& job, const WorkObject& object) {
  if (object.is_own()) object.remove();
  const bool scaled = !object.is_own() && object.is_begun();
  tell(job,
       {"cancelled", scaled ? "it scaled up a workload that was there before, which is left as it is" : ""});
}

void Worker::follow(const AgentTask& job, const WorkObject& object) {
  TaskNews news = progress_of(object.live());
  const auto told = told_.find(job.id);
  if (!news.is_final() && told != told_.end() &&
      told->second.news.nodes.size() == job.creation().names.size())
    return tell(job, told->second.news);
  add_details(job, object.pods(), news);
  tell(job, news);
  if (news.is_final()) object.restore_time_to_live();
}

void Worker::attend_to(const AgentTask& task) {
  if (!task.is_job) {
    if (task.cancelled && task.round)
      return end_round(task, {"cancelled", "it was called off"}, task.started);
    if (task.cancelled) tell(task, {"cancelled"});
    return;
  }
  if (!task.cancelled && !is_begun(task)) return;
  const WorkObject object(client_, task);
  if (task.cancelled) return cancel(task, object);
  if (object.is_begun()) return follow(task, object);
  tell(task, {"failed", "it was deleted from the cluster before it ended"});
}

/// Follows the jobs that turn out to have been created, and groups the rest for as few applies as may be.
std::vector<Worker::Jobs> Worker::batches_of(std::span<const AgentTask> tasks) {
  std::vector<Jobs> batches;
  std::vector<Jobs> scale_ups;
  std::set<std::string> paths;
  for (const AgentTask& job : tasks) {
    if (!job.is_job || job.cancelled || is_begun(job)) continue;
    guarded(job, [&] {
      const WorkObject object(client_, job);
      if (object.is_begun()) return follow(job, object);
      // The second of two namesakes waits a round, to see what the first has made.
      if (!paths.insert(object.path()).second) return;
      // Only a plan of its own has an id by which a scale-up can be known again.
      if (!object.live().is_null()) return scale_ups.push_back({&job});
      if (batches.empty() || batches.back().size() == most_jobs_an_apply ||
          batches.back().front()->plan.settings != job.plan.settings)
        batches.emplace_back();
      batches.back().push_back(&job);
    });
  }
  batches.insert(batches.end(), scale_ups.begin(), scale_ups.end());
  return batches;
}

/// Halves a batch that fails, until each job is created or is alone to blame.
void Worker::create(const Jobs& jobs) {
  for (std::vector<Jobs> due{jobs}; !due.empty() && !*apply_.stop;) {
    const Jobs batch = std::move(due.back());
    due.pop_back();
    ApplyOptions options = apply_;
    options.provider = {};
    const auto is_ordered = [](const AgentTask* job) {
      return job->creation().pod.controller == Controller::stateful_set;
    };
    if (std::ranges::none_of(batch, is_ordered))
      options.pod_timeout = std::min(options.pod_timeout, wait_for_new_pods);
    const ApplyReport report = apply_with_cache(combined_plan(batch), options, *cache_.get());
    // A request that had no answer may yet take effect, so nothing can be promised.
    if (report.left_behind) throw ApiError(0, "the API server was lost while jobs were being created");
    if (report.outcome == Outcome::interrupted) return;
    if (report.outcome == Outcome::stopped) warn_once(report.reason);

    Jobs left;
    for (const AgentTask* job : batch) {
      const WorkObject object(client_, *job);
      if (object.is_begun()) {
        guarded(*job, [&] { follow(*job, object); });
      } else if (report.outcome == Outcome::done) {
        tell(*job, {"failed", "it was deleted from the cluster as soon as it was created"});
      } else if (batch.size() == 1) {
        tell(*job, {"refused", reason_of(report)});
      } else {
        left.push_back(job);
      }
    }
    const auto middle = left.begin() + std::ssize(left) / 2;
    if (middle != left.end()) due.emplace_back(middle, left.end());
    if (middle != left.begin()) due.emplace_back(left.begin(), middle);
  }
}

void Worker::tidy_up() {
  if (untidy_.empty()) return;
  for (const std::string& node : abort_plan(apply_, untidy_).uncordoned)
    apply_.report_progress("Lifted our cordon from " + node);
  untidy_.clear();
}

/// Nobody is there to resume the plan or to abort it, so what it leaves is undone before the service is told.
void Worker::end_round(const AgentTask& task, const TaskNews& news, bool is_untidy) {
  told_[task.id] = {news};
  if (is_untidy) untidy_ = PlanProgress(task.plan).id();
  tidy_up();
  tell(task, news);
}

void Worker::carry_out_round(const AgentTask& task) {
  const Events events(client_, apply_.warn);
  ApplyOptions options = options_for_round(apply_, task);
  options.resume = task.started;
  options.report_move = [&](const MoveReport& move) { events.tell_of_move(move); };
  std::vector<Blocker> unremovable;
  options.approve = [&](const ApplyPreview& preview) {
    // To empty a node that stays would move pods and save nothing.
    if (!preview.resumes) unremovable = preview.not_removed;
    if (unremovable.empty()) tell(task, {"started"});
    return unremovable.empty();
  };
  ApplyReport report;
  try {
    report = apply_with_cache(task.plan, options, *cache_.get());
  } catch (const InputError& error) {
    return end_round(task, {"failed", error.what()}, task.started);
  }
  if (report.left_behind) return;
  if (!unremovable.empty()) report.not_removed = std::move(unremovable);
  const bool is_untidy = is_begun(task) && !has_ended_in_order(report);
  if (is_untidy) report.released.clear();
  events.tell_of_nodes(report);
  end_round(task, news_of_round(report, is_begun(task)), is_untidy);
}

void Worker::carry_out(const AgentTask& plan) {
  if (plan.round) return carry_out_round(plan);
  ApplyOptions options = apply_;
  options.provider = {};
  options.resume = plan.started;
  options.approve = [&](const ApplyPreview&) {
    tell(plan, {"started"});
    return true;
  };
  const ApplyReport report = apply_with_cache(plan.plan, options, *cache_.get());
  if (report.outcome == Outcome::interrupted || report.left_behind) return;
  if (report.outcome == Outcome::done) return tell(plan, {"succeeded"});
  tell(plan, {is_begun(plan) ? "failed" : "refused", reason_of(report)});
}

void Worker::do_round() {
  tidy_up();
  std::vector<AgentTask> tasks = fetch_work(service_, cluster_);
  std::erase_if(told_,
                [&](const auto& each) { return std::ranges::count(tasks, each.first, &AgentTask::id) == 0; });
  for (const AgentTask& task : tasks) {
    guarded(task, [&] {
      if (is_over(task)) return tell(task, told_.at(task.id).news);
      if (!task.fault.empty()) tell(task, {task.started ? "failed" : "refused", task.fault});
    });
  }
  std::erase_if(tasks, [&](const AgentTask& task) { return is_over(task) || !task.fault.empty(); });

  const auto needs_the_lease = [&](const AgentTask& task) { return !task.is_job || !is_begun(task); };
  for (const AgentTask& task : tasks) {
    if (!needs_the_lease(task)) guarded(task, [&] { attend_to(task); });
  }
  std::erase_if(tasks, std::not_fn(needs_the_lease));
  if (tasks.empty() && !has_swept_) {
    settle_forgotten_pods(client_, apply_);
    has_swept_ = true;
  }
  if (tasks.empty() || *apply_.stop) return;

  // Any other apply would overwrite its bookmark.
  if (const AgentTask* plan = settle_cut_off_apply(client_, apply_, tasks)) return carry_out(*plan);
  for (const AgentTask& task : tasks) guarded(task, [&] { attend_to(task); });
  for (const Jobs& batch : batches_of(tasks)) create(batch);
  const auto plan =
      std::ranges::find_if(tasks, [](const AgentTask& task) { return !task.is_job && !task.cancelled; });
  if (plan == tasks.end()) return;
  // With no bookmark, it was cut off either before its first step or after its last.
  if (plan->round && plan->started) return end_round(*plan, {"cancelled", "it was cut off"}, true);
  guarded(*plan, [&] { carry_out(*plan); });
}

}  // namespace stowage
