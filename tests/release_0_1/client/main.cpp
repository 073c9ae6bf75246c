// A program written for release 0.1. Usage: client SCRATCH_FOLDER

#include <algorithm>
#include <fstream>
#include <iostream>
#include <source_location>

#include <stowage/cluster/input_error.hpp>
#include <stowage/formats/config/config.hpp>
#include <stowage/formats/health/alerts.hpp>
#include <stowage/formats/health/model_file.hpp>
#include <stowage/formats/health/signals.hpp>
#include <stowage/formats/jobs/job_reader.hpp>
#include <stowage/formats/plan/plan_file.hpp>
#include <stowage/formats/prices/prices.hpp>
#include <stowage/formats/run/run_folder.hpp>
#include <stowage/formats/snapshot_reader.hpp>
#include <stowage/formats/usage/usage_reader.hpp>
#include <stowage/live/apply.hpp>
#include <stowage/live/take_snapshot.hpp>
#include <stowage/models/extensions.hpp>
#include <stowage/models/forecast/forecast.hpp>
#include <stowage/optimizer/choose.hpp>
#include <stowage/optimizer/optimize.hpp>
#include <stowage/planner/inspect.hpp>
#include <stowage/planner/verify.hpp>
#include <stowage/scheduler/explain.hpp>
#include <stowage/scheduler/fleet/batcher.hpp>
#include <stowage/scheduler/fleet/fleet.hpp>
#include <stowage/scheduler/fleet/merge.hpp>
#include <stowage/scheduler/place.hpp>
#include <stowage/scheduler/queue_standings.hpp>
#include <stowage/scheduler/rebalance.hpp>
#include <stowage/scheduler/recover.hpp>

using namespace stowage;
using std::filesystem::path;

namespace {

void require(bool holds, std::source_location where = std::source_location::current()) {
  if (!holds) throw std::logic_error("the check on line " + std::to_string(where.line()) + " failed");
}

template <typename Action>
bool is_refused(Action action) {
  try {
    action();
  } catch (const InputError&) {
    return true;
  }
  return false;
}

path written(const path& file, std::string_view text) {
  std::ofstream(file) << text;
  return file;
}

/// At most three pods a node. It overrides all that a rule can.
class ThreePods final : public Cloned<ThreePods, Rule> {
 public:
  explicit ThreePods(const Placement& start) : pods_(start.problem().node_count()) {
    for_each_placed(start, [&](PodId, NodeId node) { ++pods_[node]; });
  }

  std::string_view name() const override { return "three-pods"; }
  Scope scope() const override { return Scope::node; }
  bool concerns(ClassId /*kind*/) const override { return true; }
  void count(const Placement& /*placement*/, PodId /*pod*/, NodeId node, int change) override {
    pods_[node] += change;
  }
  void count_kept(const Placement& /*placement*/, NodeId /*node*/, int /*change*/) override {}
  bool admits(const Placement& /*placement*/, PodId /*pod*/, NodeId node) const override {
    return pods_[node] < 3;
  }
  std::string explain(const Placement& placement, PodId pod, NodeId node) const override {
    const Problem& problem = placement.problem();
    return problem.example(problem.pod(pod).kind).workload + " meets three pods on " +
           problem.snapshot().nodes[node].name;
  }
  bool broken_on(const Placement& placement, NodeId node) const override {
    return placement.pods_on(node).size() > 3;
  }
  bool settled(const Placement& /*placement*/) const override { return true; }
  bool blames(ClassId kind) const override { return concerns(kind); }
  std::optional<std::string> complaint(const Placement& /*placement*/) const override { return std::nullopt; }

 private:
  std::vector<int> pods_;
};

/// Charges for each pod on the first node.
class Fee final : public Cloned<Fee, Term> {
 public:
  double value(const Placement& placement) const override { return full(placement); }
  double full(const Placement& placement) const override { return 5 * placement.tenants(0); }
  double estimate(const Placement& /*placement*/, const Exchange& exchange) const override {
    return exchange.change_in([](PodId, NodeId node) { return node == 0 ? 5 : 0; });
  }
  bool varies() const override { return true; }
  double grain() const override { return 5; }
};

/// Six nodes of eight cores, each with one replica of one core.
Snapshot thin_cluster() {
  Snapshot snapshot{.source = Snapshot::Source::csv};
  for (const std::string number : {"0", "1", "2", "3", "4", "5"}) {
    snapshot.nodes.push_back(
        {.name = "n" + number, .allocatable = {{"cpu", 8000}, {"memory", 32 * gibibyte}}, .price = 1});
    snapshot.pods.push_back({.name = "web" + number,
                             .node = "n" + number,
                             .workload = "web",
                             .controller = Controller::other,
                             .requests = {{"cpu", 1000}, {"memory", gibibyte}}});
  }
  return snapshot;
}

Settings quick_settings() { return {.allow = {.holds = {Hold::sole_replica}}, .search = {.evaluations = 8}}; }

void plan_and_store(const path& folder, const Extensions& extensions) {
  const Snapshot snapshot = thin_cluster();
  const Settings settings = quick_settings();
  require(inspect(snapshot, settings).movable == 6);

  RunWriter writer(folder / "run", Opening::create, snapshot);
  const Run run =
      optimize(snapshot, settings,
               {.threads = 1,
                .save_checkpoint = [&](std::string_view bytes) { writer.write_checkpoint(bytes); },
                .extensions = &extensions});
  writer.write(run);
  const auto& [summary, roster, steps] = run;
  const int id = choose(summary, strategies_of(settings).at("cheapest"));
  const Plan plan = named_plan(summary, roster, id, steps[id]);
  require(plan.release.size() == 4 && !menu_of(summary).empty());
  const auto [violation, scores] = verify(snapshot, settings, plan, &extensions);
  require(!violation && scores.objectives[Objective::resource] == 2);
  require(after(snapshot, plan).nodes.size() == 2);

  const RunReader reader(folder / "run");
  require(reader.plan(id) == plan && reader.snapshot() == snapshot && reader.steps(id) == steps[id]);
  require(reader.roster() == roster && !reader.resumable());
  write_plan(folder / "plan.json", plan);
  require(read_plan(folder / "plan.json").waves == parse_plan(plan_json(plan), "text").waves);

  const auto& [pod, from, to, uid, workload] = plan.waves.front().front();
  require(explain_pod(snapshot, settings, steps[id], pod).verdict == PodAnswer::Verdict::moves);
  require(explain_node(snapshot, settings, steps[id], plan.release[0]).verdict ==
          NodeAnswer::Verdict::released);
  require(rank_blockers(snapshot, settings, steps[id]).empty());

  Plan crowded;
  for (const std::string number : {"1", "2", "3"})
    crowded.waves.push_back({{"web" + number, "n" + number, "n0"}});
  require(!verify(snapshot, settings, crowded).violation);
  require(verify(snapshot, settings, crowded, &extensions).violation.value_or(Violation{}).rule ==
          "three-pods");
}

void schedule(const Extensions& extensions) {
  const Snapshot snapshot = thin_cluster();
  const Settings settings = quick_settings();
  std::vector<std::string> warnings;
  const std::vector<Job> jobs =
      parse_jobs(R"([{"name": "batch", "replicas": 20, "cpu": 1, "image": "batch"}])", "text", warnings);
  const Placed placed = place(snapshot, settings, jobs, {.extensions = &extensions});
  require(placed.jobs[0].placed == 12 && placed.jobs[0].waiting() == 8);
  require(!describe(placed.jobs[0].obstacles).empty());
  require(with_created_pods(snapshot, placed.plan.creates).pods.size() == 18);
  require(recover(snapshot, settings, {.nodes = {"n0"}}).replacements.at(0).from == "n0");
  require(rebalance(snapshot, settings, {.threshold = 0.9}).hot_nodes.empty());
  require(queue_standings(snapshot, settings).warnings.empty());

  Fleet fleet({.strategy = DispatchPolicy::Strategy::lowest_load});
  fleet.put(PreparedCluster({"east", snapshot, settings}));
  fleet.put(PreparedCluster({.name = "west", .snapshot = snapshot, .settings = settings}));
  fleet.set_unavailable("west", "it is closed");
  require(fleet.room_for(jobs[0]) == 42 && !fleet.knows(jobs[0]));
  const auto [allotments, waiting, verdicts] = fleet.dispatch(jobs[0]);
  require(allotments.at(0).cluster == "east" && allotments[0].replicas == 20 && waiting == 0);
  fleet.remove("west");
  require(fleet.standings().size() == 1 && fleet.within_reach(jobs[0]).size() == 1);
  require(submissions_of(jobs, 8).size() == 1 && merged("all", jobs).name == "all");

  Batcher batcher({.threshold = 10});
  batcher.add(1, 2, Batcher::Time(0));
  require(batcher.due(Batcher::Time(5)) && batcher.take(Batcher::Time(5), 4, 4).size() == 1);
  batcher.finish(1);
}

void read_files(const path& folder) {
  create_directory(folder / "csv");
  written(folder / "csv/nodes.csv", "name,cpu,memory,instance_type\nn0,8,32Gi,large\n");
  written(folder / "csv/pods.csv", "name,node,cpu,memory\nweb0,n0,1,1Gi\n");
  const std::vector<path> paths{folder / "csv"};
  auto [snapshot, warnings, partitions, queues, recorded] = read_snapshot(paths);
  require(amount_of(snapshot.nodes.at(snapshot.find_node("n0").value_or(9)).allocatable, "cpu") == 8000);

  const Settings settings = read_config(written(folder / "config.json", config_json(quick_settings())));
  require(settings == quick_settings() && parse_weights("loss=2")[Objective::loss] == 2);
  const auto [holds, cleanup] = parse_allowances("job,cleanup");
  require(holds == std::set{Hold::job} && cleanup && can_be_lifted(Hold::job) && name_of(Hold::job) == "job");

  add_prices(snapshot, settings, written(folder / "prices.csv", "instance_type,price\nlarge,0.5\n"),
             warnings);
  require(snapshot.nodes[0].price == 0.5);
  const auto [model, origin] =
      read_health_model(written(folder / "health.json", health_model_json({.model = {-3, {{"heat", 1}}}})));
  add_signals(snapshot, model, written(folder / "signals.csv", "node,heat\nn0,2\n"), warnings);
  require(snapshot.nodes[0].signals.at("heat") == 2);
  add_alerts(snapshot, settings.health, written(folder / "alerts.csv", "node,alert,severity\nn0,Fan,P1\n"),
             warnings);
  require(snapshot.nodes[0].alerts.at(0).severity == Severity::p1);

  const std::vector<UsageFile> given{UsageFile::named(
      written(folder / "usage.csv",
              "time,pod,cpu\n2025-01-01T00:00:00Z,web0,500m\n2025-01-01T01:00:00Z,web0,700m\n")
          .string())};
  Usage usage = read_usage(find_usage_files(paths, given), warnings);
  add_other_resources(usage, recorded);
  require(forecast_usage(snapshot, usage, settings).resources.at(0).resource == "cpu");
  require(read_jobs(written(folder / "jobs.yaml", "- {name: one, cpu: 1}\n"), warnings).size() == 1);
  require(is_refused([&] { read_plan(folder / "absent.json"); }));
}

/// With a kubeconfig that is not there, they contact nothing.
void reach_no_cluster(const path& folder) {
  const Connection connection{folder / "no-kubeconfig", ""};
  const ApplyOptions options{
      .connection = connection, .steering = {SteeringOptions::Method::none}, .dry_run = true};
  require(is_refused([&] { apply_plan({}, options); }));
  require(is_refused([&] { abort_apply(options); }));
  require(is_refused([&] { take_snapshot(connection, {.metrics = false}, folder / "live.json"); }));
  require(ApiError(503, "busy").transient());
}

}  // namespace

int main(int argc, char** argv) try {
  require(argc == 2);
  const Extensions extensions{
      .rules = {[](const Placement& start) { return std::make_unique<ThreePods>(start); }},
      .costs = {[](const Placement&) { return std::make_unique<Fee>(); }}};
  plan_and_store(argv[1], extensions);
  schedule(extensions);
  read_files(argv[1]);
  reach_no_cluster(argv[1]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
