#include <algorithm>

#include "benchmarks/roadef_problem/extensions.hpp"

namespace stowage::roadef {
namespace {

/// A process that moves goes on holding its transient resources at home, so only arrivals change what is
/// left.
class Transient final : public Cloned<Transient, Rule> {
 public:
  explicit Transient(const Instance& instance) : instance_(&instance) {
    for (int resource = 0; resource < std::ssize(instance.resources); ++resource) {
      if (instance.resources[resource].transient) resources_.push_back(resource);
    }
    for (const auto& machine : instance.machines) {
      for (const int resource : resources_) left_.push_back(machine.capacity[resource]);
    }
    for (const auto& process : instance.processes) take(process, process.machine, 1);
  }

  std::string_view name() const override { return "transient"; }
  bool concerns(ClassId /*kind*/) const override { return !resources_.empty(); }

  void count(const Placement& /*placement*/, PodId pod, NodeId node, int change) override {
    if (node != instance_->processes[pod].machine) take(instance_->processes[pod], node, change);
  }

  bool admits(const Placement& /*placement*/, PodId pod, NodeId node) const override {
    const auto& process = instance_->processes[pod];
    for (std::size_t i = 0; i < resources_.size() && node != process.machine; ++i) {
      if (process.demand[resources_[i]] > left_[node * resources_.size() + i]) return false;
    }
    return true;
  }

  std::string explain(const Placement& /*placement*/, PodId /*pod*/, NodeId /*node*/) const override {
    return "not enough of a transient resource";
  }

 private:
  void take(const Instance::Process& process, NodeId node, int change) {
    for (std::size_t i = 0; i < resources_.size(); ++i)
      left_[node * resources_.size() + i] -= change * process.demand[resources_[i]];
  }

  const Instance* instance_;
  std::vector<int> resources_;
  std::vector<std::int64_t> left_;
};

/// How many processes each service has in each domain, such as a location.
class Presence {
 public:
  Presence(const Instance& instance, std::vector<int> domain_of)
      : domain_of_(std::move(domain_of)),
        domains_(std::ranges::max(domain_of_) + 1),
        counts_(instance.services.size() * domains_) {}

  int domain(NodeId node) const { return domain_of_[node]; }
  bool has(int service, int domain) const { return counts_[service * domains_ + domain] > 0; }

  /// Returns whether the service thereby came to the domain or left it.
  bool count(int service, NodeId node, int change) {
    std::uint16_t& processes = counts_[service * domains_ + domain(node)];
    processes += change;
    return processes == (change > 0 ? 1 : 0);
  }

 private:
  std::vector<int> domain_of_;
  std::size_t domains_;
  std::vector<std::uint16_t> counts_;
};

std::vector<int> domains_by(const Instance& instance, int Instance::Machine::* domain) {
  std::vector<int> domains(instance.machines.size());
  std::ranges::transform(instance.machines, domains.begin(), domain);
  return domains;
}

/// No two processes of a service share a machine.
class Conflict final : public Cloned<Conflict, Rule> {
 public:
  explicit Conflict(const Instance& instance)
      : instance_(&instance), present_(instance.services.size() * instance.machines.size()) {
    for (PodId pod = 0; pod < std::ssize(instance.processes); ++pod)
      present_[cell(pod, instance.processes[pod].machine)] = true;
  }

  std::string_view name() const override { return "conflict"; }
  void count(const Placement& /*placement*/, PodId pod, NodeId node, int change) override {
    present_[cell(pod, node)] = change > 0;
  }
  bool admits(const Placement& /*placement*/, PodId pod, NodeId node) const override {
    return !present_[cell(pod, node)];
  }

  std::string explain(const Placement& /*placement*/, PodId /*pod*/, NodeId /*node*/) const override {
    return "its service has a process there";
  }

 private:
  std::size_t cell(PodId pod, NodeId node) const {
    return instance_->processes[pod].service * instance_->machines.size() + node;
  }

  const Instance* instance_;
  std::vector<bool> present_;
};

/// Each service runs in enough locations, and wherever it runs, those it depends on run in the same
/// neighborhood.
class Presences final : public Cloned<Presences, Rule> {
 public:
  Presences(const Instance& instance, const Placement& start)
      : instance_(&instance),
        locations_(instance, domains_by(instance, &Instance::Machine::location)),
        neighborhoods_(instance, domains_by(instance, &Instance::Machine::neighborhood)),
        dependants_(instance.services.size()) {
    for (int service = 0; service < std::ssize(instance.services); ++service) {
      lacking_.push_back(instance.services[service].min_locations);
      breaches_ += lacking_.back();
      for (const int other : instance.services[service].dependencies) {
        if (other != service) dependants_[other].push_back(service);
      }
    }
    for_each_placed(start, [&](PodId pod, NodeId node) { count(start, pod, node, 1); });
  }

  std::string_view name() const override { return "spread-and-dependency"; }
  Scope scope() const override { return Scope::cluster; }

  void count(const Placement& /*placement*/, PodId pod, NodeId node, int change) override {
    const int service = instance_->processes[pod].service;
    if (locations_.count(service, node, change)) {
      breaches_ += std::max(lacking_[service] - change, 0) - std::max(lacking_[service], 0);
      lacking_[service] -= change;
    }
    if (!neighborhoods_.count(service, node, change)) return;
    const int here = neighborhoods_.domain(node);
    for (const int other : instance_->services[service].dependencies) {
      breaches_ += other == service || neighborhoods_.has(other, here) ? 0 : change;
    }
    for (const int other : dependants_[service]) breaches_ -= neighborhoods_.has(other, here) ? change : 0;
  }

  bool admits(const Placement& /*placement*/, PodId pod, NodeId node) const override {
    const int service = instance_->processes[pod].service;
    const int here = neighborhoods_.domain(node);
    return std::ranges::all_of(instance_->services[service].dependencies, [&](int other) {
      return other == service || neighborhoods_.has(other, here);
    });
  }

  std::string explain(const Placement& /*placement*/, PodId /*pod*/, NodeId /*node*/) const override {
    return "a service that it depends on is not in the neighborhood";
  }

  bool settled(const Placement& /*placement*/) const override { return breaches_ == 0; }

 private:
  const Instance* instance_;
  Presence locations_;
  Presence neighborhoods_;
  std::vector<std::vector<int>> dependants_;
  std::vector<int> lacking_;  ///< By service: the locations that it needs beyond those it has.
  int breaches_ = 0;
};

}  // namespace

void add_rules(const Instance& instance, Extensions& extensions) {
  extensions.rules.emplace_back([&](const Placement&) { return std::make_unique<Conflict>(instance); });
  extensions.rules.emplace_back([&](const Placement&) { return std::make_unique<Transient>(instance); });
  extensions.rules.emplace_back(
      [&](const Placement& start) { return std::make_unique<Presences>(instance, start); });
}

}  // namespace stowage::roadef
