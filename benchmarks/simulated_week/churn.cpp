#include "benchmarks/simulated_week/churn.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "cluster/family.hpp"

namespace stowage::week {
namespace {

void set_hash(Selector& selector, const std::string& hash) {
  for (Requirement& each : selector.requirements) {
    if (each.key == template_hash_label) each.values = {hash};
  }
}

}  // namespace

Churn::Churn(World& world, unsigned seed) : world_(world), dice_(seed) {
  for (const Pod& pod : world.cluster().pods) {
    one_pod_ = amount_of(pod.requests, "pods");
    if (pod.controller == Controller::job) job_ends_[pod.workload] = static_cast<int>(between(5, 90));
    const std::string family = family_of(pod);
    if (family.find("/Deployment/") == std::string::npos) continue;
    Deployment& deployment = deployments_[family];
    deployment.model = pod;
    deployment.wanted = ++deployment.peak;
  }
  for (auto& [family, deployment] : deployments_) {
    if (deployment.peak < 2 || between(0, 1) < 0.5) continue;
    deployment.trough = between(0.3, 0.7);
    deployment.peak_hour = between(0, 1) < 0.8 ? between(11, 16) : between(1, 4);
  }
}

/// The standard's distributions differ between libraries.
double Churn::between(double least, double most) {
  return least + (most - least) * static_cast<double>(dice_()) / 4294967296.0;
}

bool Churn::happens(double times_a_day) { return between(0, 1) < times_a_day / minutes_a_day; }

void Churn::follow_the_day(Deployment& deployment) {
  const double hour = world_.minute() / 60.0;
  const double height = (1 + std::cos((hour - deployment.peak_hour) * std::numbers::pi / 12)) / 2;
  const double swing = (1 - deployment.trough) * (world_.minute() / minutes_a_day % 7 >= 5 ? 0.5 : 1);
  const double need = deployment.peak * (deployment.trough + swing * height) * between(0.95, 1.05);
  // As a HorizontalPodAutoscaler does, it lets a difference of a tenth pass.
  if (std::abs(need / deployment.wanted - 1) > 0.1)
    deployment.wanted = std::max(1, static_cast<int>(std::ceil(need - 0.25)));
}

void Churn::roll_out(Deployment& deployment) {
  Pod& model = deployment.model;
  const std::string hash = "h" + std::to_string(dice_());
  model.workload = model.workload.substr(0, model.workload.rfind('-') + 1) + hash;
  model.labels[std::string(template_hash_label)] = hash;
  for (SpreadConstraint& spread : model.constraints.spread) {
    if (spread.selector) set_hash(*spread.selector, hash);
  }
  if (between(0, 1) >= 0.2) return;
  const double factor = between(0.75, 1.25);
  for (const char* resource : {"cpu", "memory"}) {
    if (const auto request = model.requests.find(resource); request != model.requests.end())
      request->second = static_cast<Amount>(factor * static_cast<double>(request->second));
  }
}

/// A rollout starts one new pod at a time, and stops an old one once that has a node. A scale-down takes the
/// newest pod.
void Churn::reconcile(const std::string& family, const Deployment& deployment) {
  std::vector<Pod>& pods = world_.cluster().pods;
  const std::string_view stem =
      std::string_view(deployment.model.workload).substr(0, deployment.model.workload.rfind('-') + 1);
  std::vector<const Pod*> own;
  for (const Pod& pod : pods) {
    if (pod.workload.starts_with(stem) && !pod.terminating() && family_of(pod) == family) own.push_back(&pod);
  }
  const auto is_old = [&](const Pod* pod) { return pod->workload != deployment.model.workload; };
  const bool rolls = std::ranges::any_of(own, is_old);
  const bool waits = std::ranges::any_of(own, [&](const Pod* pod) { return pod->pending() && !is_old(pod); });
  std::ptrdiff_t excess = std::ssize(own) - deployment.wanted - (rolls && waits ? 1 : 0);
  std::ranges::sort(own, std::greater(),
                    [&](const Pod* pod) { return std::tuple(is_old(pod), pod->pending(), pod->name); });
  std::set<std::string> stopped;
  for (std::ptrdiff_t at = 0; at < excess; ++at) stopped.insert(own[at]->name);
  std::erase_if(pods, [&](const Pod& pod) { return stopped.contains(pod.name); });
  for (excess -= rolls && !waits && excess == 0 ? 1 : 0; excess < 0; ++excess) {
    Pod& pod = pods.emplace_back(deployment.model);
    pod.name = world_.new_name(pod.space + "/pod");
    pod.node = pod.uid = "";
    pod.ready = false;
  }
}

void Churn::start_job() {
  const std::string workload = "batch/Job/job" + std::to_string(world_.minute());
  job_ends_[workload] = world_.minute() + static_cast<int>(between(5, 90));
  const auto millicores = static_cast<Amount>(250 * std::ceil(between(0, 6)));
  for (auto count = static_cast<int>(between(1, 4)); count > 0; --count) {
    world_.cluster().pods.push_back(
        {.name = world_.new_name("batch/pod"),
         .space = "batch",
         .workload = workload,
         .controller = Controller::job,
         .requests = {{"cpu", millicores}, {"memory", millicores * 2 * gibibyte / 1000}, {"pods", one_pod_}},
         .ready = false});
  }
}

/// Not the last of a pool or a zone, as the autoscaler here buys only nodes that are like one that exists.
void Churn::lose_a_node() {
  const double pick = between(0, 1);
  const std::vector<Node>& nodes = world_.cluster().nodes;
  std::vector<std::string> names;
  for (const Node& node : nodes) {
    if (node.ready && std::ranges::count(nodes, node.pool, &Node::pool) > 1 &&
        std::ranges::count(nodes, node.zone, &Node::zone) > 1)
      names.push_back(node.name);
  }
  if (!names.empty()) world_.lose(names[static_cast<std::size_t>(pick * static_cast<double>(names.size()))]);
}

void Churn::step() {
  const int minute = world_.minute();
  const int hour = minute / 60 % 24;
  const bool is_working_time = minute / minutes_a_day % 7 < 5 && hour >= 9 && hour < 17;
  for (auto& [family, deployment] : deployments_) {
    if (deployment.trough < 1 && minute % 15 == 0) follow_the_day(deployment);
    // Once in a week's 40 working hours.
    if (is_working_time && happens(24.0 / 40)) roll_out(deployment);
    reconcile(family, deployment);
  }
  if (happens(48)) start_job();
  std::erase_if(world_.cluster().pods, [&](const Pod& pod) {
    const auto end = job_ends_.find(pod.workload);
    return end != job_ends_.end() && end->second <= minute;
  });
  if (happens(1)) lose_a_node();
}

}  // namespace stowage::week
