#include "live/apply.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "live/apply/controllers.hpp"
#include "live/apply/cordons.hpp"
#include "live/apply/creations.hpp"
#include "live/apply/executor.hpp"
#include "live/apply/node_orders.hpp"
#include "live/apply/node_removal.hpp"
#include "live/apply/rights.hpp"
#include "live/apply/surprises.hpp"
#include "models/assumed_sizes.hpp"

namespace stowage {
namespace {

using Ending = ApplyReport::Outcome;

void require_provider_for(const Plan& plan, const Provider* provider) {
  const std::string adds = "the plan adds " + counted(std::ssize(plan.provision), "node");
  if (!plan.provision.empty() && provider == nullptr)
    throw InputError(adds +
                     ", which needs --provider karpenter, cluster-api or command; nothing was changed");
  if (std::ssize(plan.provision) > most_orders)
    throw InputError(fmt::format("{}, and one apply can add at most {}", adds, most_orders));
  for (const Provision& provision : plan.provision) {
    if (provision.wave < 1 || provision.wave > std::ssize(plan.waves))
      throw InputError(fmt::format("{} is to be added in wave {}, which the plan does not have",
                                   provision.node, provision.wave));
  }
}

/// From the first look at the cluster to the last word on the lease.
class Application {
 public:
  Application(const Plan& plan, const ApplyOptions& options, ClusterCache& cache)
      : options_(options),
        plan_(plan),
        progress_(plan_),
        cache_(cache),
        client_(cache.client()),
        api_(client_, options.api_timeout, options.stop),
        steadfast_api_(client_, options.api_timeout, nullptr),
        provider_(make_provider(options, steadfast_api_)) {
    require_provider_for(plan, provider_.get());
    if (options.force_cleanup || plan.cleanup.empty()) return;
    progress_.skip_clean_up();
    warn("the plan would clear stuck pods, but without --force-cleanup they stay");
  }

  ApplyReport run() && {
    // A cluster that cannot be reached at all is not worth waiting for.
    PatientApi(client_, std::min(options_.api_timeout, Seconds(2)), nullptr).send({.path = "/version"});
    try {
      if (!options_.dry_run)
        require_rights(api_, progress_.steps(), options_.repair && Repair::obstacle(plan_).empty());
      if (take_lease() && prepare()) execute();
    } catch (const Interrupted& interrupted) {
      end_as(Ending::interrupted, interrupted.what());
    } catch (const DeadlineReached& deadline) {
      end_as(Ending::deadline, deadline.what());
    } catch (const Outdated& outdated) {
      end_as(Ending::stopped, outdated.what());
      report_.outdated = true;
    } catch (const Halt& halt) {
      end_as(Ending::stopped, halt.what());
    } catch (const std::exception& error) {
      if (!executor_) {
        give_lease_back();
        throw;
      }
      end_as(Ending::stopped, error.what());
    }
    executor_ ? wind_down() : give_lease_back();
    for (const MoveState& move : progress_.moves()) {
      report_.moves.push_back(move.report);
      if (executor_ && !move.remark.empty())
        report_.differences.push_back(move.planned().pod + " " + move.remark);
    }
    if (repair_) report_.left = repair_->left();
    if (supply_ && executor_) report_nodes();
    return std::move(report_);
  }

 private:
  void warn(const std::string& warning) const {
    if (options_.warn) options_.warn(warning);
  }

  bool end_as(Ending outcome, std::string reason = "") {
    report_.outcome = outcome;
    report_.reason = std::move(reason);
    return false;
  }

  bool take_lease() {
    if (options_.dry_run) return true;
    try {
      api_.persist([&] { lease_.emplace(client_, options_.space); });
    } catch (const ApiError& error) {
      if (error.status() != 409) throw;
      return end_as(Ending::stopped, error.what());
    }
    std::optional<std::vector<std::string>> others;
    api_.persist([&] { others = other_leased_namespaces(client_, options_.space); });
    if (!others) warn(cannot_list_leases);
    if (others && !others->empty()) {
      return end_as(
          Ending::stopped,
          fmt::format("an apply under --namespace {} is running or was cut off; let it end, --resume it "
                      "there, or undo it with --abort",
                      others->front()));
    }
    const auto& [bookmark, died, orders] = lease_->legacy();
    const bool same_plan = bookmark && bookmark->plan == progress_.id();
    if (options_.resume && same_plan) resumed_ = bookmark;
    if (bookmark && died && !resumed_) {
      return end_as(
          Ending::stopped,
          same_plan ? "an apply of this plan was cut off; carry on with --resume, or undo it with --abort"
                    : "an apply of another plan was cut off; --resume that plan, or undo it with --abort");
    }
    if (bookmark && !same_plan) warn("an earlier apply did not finish, and its cordons stay until --abort");
    return true;
  }

  void report_nodes() {
    report_.added = supply_->report();
    std::erase_if(report_.released,
                  [&](const std::string& node) { return std::ranges::count(report_.removed, node) > 0; });
    if (report_.outcome != Ending::done) return;
    if (!report_.not_removed.empty())
      end_as(Ending::partial, counted(std::ssize(report_.not_removed), "node") + " could not be removed");
    if (const auto open = std::ranges::count(report_.added, AddedNode::State::unsettled, &AddedNode::state);
        open > 0)
      end_as(Ending::partial, counted(open, "new node") + " could not be given back");
  }

  /// Takes over the nodes that an earlier apply of this plan got.
  void find_new_nodes() {
    std::vector<NodeOrder> others = parse_orders(lease_ ? lease_->legacy().orders : "");
    std::erase_if(others,
                  [&](const NodeOrder& order) { return provider_ && order.provider == provider_->name(); });
    if (!others.empty()) warn(unsettled_orders_warning(others));
    if (!provider_) return;
    supply_.emplace(steadfast_api_, options_, *provider_, lease_ ? &*lease_ : nullptr, progress_.id());
    if (plan_.provision.empty()) return;
    const NodeNames names = supply_->delivered();
    progress_.name_nodes(names);
    if (!repair_) return;
    repair_->name_nodes(names);
    progress_.add_nodes_first();
  }

  /// Asks the provider all that can be known beforehand, and says whether to go on. To buy nodes and then
  /// keep the old ones would raise the bill.
  bool check_nodes(const Snapshot& snapshot) {
    if (!supply_) return true;
    std::vector<std::string> obstacles;
    const std::vector<Provision> due = progress_.plan().provision;
    for (const auto& [node, why] : supply_->obstacles(due, snapshot)) {
      if (repair_) {
        warn(fmt::format("{} cannot be added, so the repair does without it: {}", node, why));
        supply_->forgo(*std::ranges::find(due, node, &Provision::node), why);
        progress_.forgo_node(node);
      } else {
        obstacles.push_back(fmt::format("{} cannot be added: {}", node, why));
      }
    }
    unremovable_ = unremovable_nodes(api_, *provider_, progress_.nodes_to_release());
    if (options_.dry_run) report_.not_removed = unremovable_;
    for (const Blocker& blocker : progress_.plan().provision.empty() ? std::vector<Blocker>() : unremovable_)
      obstacles.push_back(fmt::format("{} cannot be removed: {}", blocker.node, blocker.detail));
    // Moves that are under way must be seen through in any case.
    if (obstacles.empty() || resumed_) return true;
    report_.differences = obstacles;
    report_.not_removed = unremovable_;
    return end_as(Ending::declined,
                  fmt::format("--provider {} cannot carry the plan out", provider_->name()));
  }

  bool has_lost_its_pods(const Provision& provision) const {
    return !progress_.is_spare(provision.node) && !progress_.open_targets().contains(provision.node);
  }

  bool is_stale(const LiveState& state, const Settings& settings) {
    std::vector<std::string>& differences = report_.differences;
    differences = progress_.compare_with(state.snapshot);
    for (const Creation& creation : plan_.creates) {
      const std::string obstacle = obstacle_to_creating(api_, creation, progress_.id());
      if (!obstacle.empty())
        differences.push_back(fmt::format("{} cannot be created: {}", creation.job, obstacle));
    }
    if (!differences.empty() && !repair_) return true;
    const std::size_t changes = differences.size();
    Plan whole = progress_.remainder(state.snapshot);
    std::ranges::copy_if(progress_.pods_to_clear(), std::back_inserter(whole.cleanup),
                         [&](const std::string& pod) { return state.snapshot.find_pod(pod).has_value(); });
    if (auto fault = fault_in(state.snapshot, settings, whole)) differences.push_back(std::move(*fault));
    if (auto fault = further_outage(state.snapshot, settings, plan_, whole))
      differences.push_back(std::move(*fault));
    if (auto fault = pod_that_would_not_return(api_, state.snapshot, whole.waves))
      differences.push_back(std::move(*fault));
    if (auto fault = repair_ ? repair_->fault_in(whole, progress_) : std::nullopt)
      differences.push_back(std::move(*fault));
    for (const Provision& provision : whole.provision) {
      if (has_lost_its_pods(provision)) differences.push_back("no pod is left to go to " + provision.node);
    }
    return differences.size() > changes;
  }

  void choose_repair() {
    if (!options_.repair && (!resumed_ || resumed_->repair.empty())) return;
    if (const std::string obstacle = Repair::obstacle(plan_); !obstacle.empty())
      return warn(obstacle + ", so --repair has no outcome to pursue, and the plan must hold as it is");
    repair_.emplace(plan_, options_);
    if (resumed_) repair_->resume(*resumed_, progress_);
  }

  void warn_of_detached_pods(const Snapshot& snapshot) const {
    std::vector<std::string> names;
    for (const Pod& pod : snapshot.pods) {
      if (pod.labels.contains(detached_label) && !pod.terminating()) names.push_back(pod.name);
    }
    if (!names.empty())
      warn(fmt::format("another apply has detached {}, which --abort settles", some_of(names)));
  }

  ApplyPreview preview_on(const Snapshot& snapshot, const Settings& settings) {
    ApplyPreview preview{fmt::format("{} at {}", client_.context(), client_.server()),
                         steering_ ? steering_->describe() : "", progress_.remainder(snapshot),
                         resumed_.has_value()};
    std::ranges::copy_if(progress_.pods_to_clear(), std::back_inserter(preview.plan.cleanup),
                         [&](const std::string& pod) { return snapshot.find_pod(pod).has_value(); });
    // While moves are under way, the rest cannot be replayed.
    report_.outages = outages_of(snapshot, settings, preview.plan).value_or(plan_.notes.outages);
    preview.plan.notes.outages = report_.outages;
    preview.provider = provider_ ? provider_->name() : "";
    preview.not_removed = unremovable_;
    if (preview.plan.provision.size() == plan_.provision.size())
      preview.plan.notes.purchase = plan_.notes.purchase;
    if (!repair_) return preview;
    preview.most_moves = repair_->most_moves();
    preview.left = repair_->left();
    if (report_.repairs > 0) preview.differences = report_.differences;
    return preview;
  }

  void pick_up() {
    progress_.pick_up(*pods_, resumed_->wave);
    // With pods waiting at the gate, it is no time to try again for a node that a repair did without.
    const bool is_pressed =
        repair_ && lease_->legacy().died &&
        std::ranges::count(progress_.moves(), MoveState::Stage::begun, &MoveState::stage) > 0;
    for (const Provision& provision : plan_.provision) {
      if (is_pressed || (!repair_ && has_lost_its_pods(provision))) progress_.forgo_node(provision.node);
    }
  }

  /// Whether to go on. It changes nothing in the cluster.
  bool prepare() {
    if (!options_.dry_run) pods_.emplace(api_, cache_);
    LiveState state = read_live_state(api_, cache_);
    if (options_.enrich) options_.enrich(state.snapshot);
    // An apply that is resumed has passed this already, and may have pods waiting at its gate.
    if (std::string awaited = resumed_ ? "" : sizes_awaited_by(plan_, state.snapshot); !awaited.empty())
      return end_as(Ending::stopped, std::move(awaited));
    const Settings settings = settings_for(plan_, state.snapshot, state.warnings);
    for (const std::string& warning : state.warnings) warn(warning);
    choose_repair();
    find_new_nodes();
    if (!check_nodes(state.snapshot)) return false;
    if (repair_) repair_->prepare(state.snapshot, our_cordons(api_, progress_.id()));
    if (!resumed_) warn_of_detached_pods(state.snapshot);
    const bool stale = !resumed_ && is_stale(state, settings);
    if (stale && repair_) {
      repair_->plan_again(state.snapshot, settings, progress_, 0);
      ++report_.repairs;
    } else if (stale) {
      const bool begun =
          lease_ && lease_->legacy().bookmark && lease_->legacy().bookmark->plan == progress_.id();
      return end_as(Ending::stale, begun ? "part of it has been applied; carry on with --resume"
                                         : "it does not hold on the cluster as it is now");
    }
    if (pods_) pods_->catch_up(Seconds(0));
    if (resumed_) pick_up();
    if (options_.steering.method != SteeringOptions::Method::none && (!resumed_ || resumed_->steered))
      api_.persist([&] { steering_ = make_steering(client_, options_.steering, options_.space); });

    const ApplyPreview preview = preview_on(state.snapshot, settings);
    if (!repair_ && !preview.plan.provision.empty() && Repair::obstacle(plan_).empty()) {
      warn(
          "new nodes take minutes to come. If a pod starts on a node to release meanwhile, the apply stops "
          "and "
          "gives them back, unless it has --repair");
    }
    const bool approved = !options_.approve || options_.approve(preview);
    api_.heed_stop();
    if (options_.dry_run) return end_as(Ending::dry_run);
    return approved || end_as(Ending::declined);
  }

  void execute() {
    executor_.emplace(api_, options_, progress_, cache_, *pods_, *lease_, steering_.get(),
                      repair_ ? &*repair_ : nullptr, supply_ ? &*supply_ : nullptr, report_);
    report_.differences.clear();
    executor_->run(resumed_);
    if (!repair_ || repair_->left().empty()) return;
    std::set<std::string> nodes;
    for (const Blocker& blocker : repair_->left()) nodes.insert(blocker.node);
    end_as(Ending::partial, fmt::format("{} of the {} could not be released", nodes.size(),
                                        counted(std::ssize(plan_.release), "approved node")));
  }

  void give_lease_back() {
    if (!lease_) return;
    try {
      PatientApi(client_, Seconds(5), nullptr).persist([&] { lease_->give_back(); });
    } catch (const ApiError&) {
      warn("the lease could not be given back, and expires by itself");
    }
  }

  void wind_down() {
    // Whoever has the lease now owns the gates and the configuration.
    if (lease_->lost()) return;
    const PatientApi api(client_, std::max(options_.api_timeout, Seconds(60)), nullptr);
    try {
      executor_->wind_down(api);
      if (report_.outcome == Ending::done && !report_.detached.empty())
        end_as(Ending::stopped, "an old pod is still detached");
      report_.cordoned = our_cordons(api, report_.outcome == Ending::done ? progress_.id() : "");
      std::erase_if(report_.cordoned,
                    [&](const std::string& node) { return std::ranges::count(report_.released, node) > 0; });
      api.persist([&] { report_.outcome == Ending::done ? lease_->remove() : lease_->let_go(); });
    } catch (const ApiError& error) {
      report_.left_behind = true;
      warn(fmt::format("gates and admission configuration may remain until --resume or --abort: {}",
                       error.what()));
      if (report_.outcome == Ending::done) end_as(Ending::stopped, error.what());
    }
  }

  const ApplyOptions& options_;
  const Plan& plan_;
  PlanProgress progress_;
  ClusterCache& cache_;
  const KubeClient& client_;
  PatientApi api_;
  PatientApi steadfast_api_;  ///< It heeds no stop, as nodes are given back after one.
  std::unique_ptr<Provider> provider_;
  ApplyReport report_;
  std::optional<Lease> lease_;
  std::optional<Bookmark> resumed_;
  std::optional<Repair> repair_;
  std::optional<NodeSupply> supply_;
  std::vector<Blocker> unremovable_;
  std::optional<PodMirror> pods_;
  std::unique_ptr<Steering> steering_;
  std::optional<Executor> executor_;
};

}  // namespace

ApplyReport apply_with_cache(const Plan& plan, const ApplyOptions& options, ClusterCache& cache) {
  return Application(plan, options, cache).run();
}

ApplyReport apply_plan(const Plan& plan, const ApplyOptions& options) {
  if (options.dry_run && options.resume) throw InputError("a dry run cannot resume, as that takes the lease");
  if (options.canary < 0 || options.pause < Seconds(0) ||
      (options.repair_margin && (options.repair_margin->moves < 0 || options.repair_margin->share < 0)))
    throw InputError("the canary, the pause and the margin of a repair cannot be negative");
  ClusterCache cache(options.connection);
  return apply_with_cache(plan, options, cache);
}

}  // namespace stowage
