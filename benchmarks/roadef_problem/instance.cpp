#include "benchmarks/roadef_problem/instance.hpp"

#include <fstream>

#include <fmt/format.h>

#include "cluster/input_error.hpp"

namespace stowage::roadef {
namespace {

constexpr std::int64_t most_items = 1'000'000;
constexpr std::int64_t largest = std::int64_t{1} << 32;

class Numbers {
 public:
  explicit Numbers(const std::filesystem::path& file) : name_(file.string()), in_(file) {
    if (!in_) throw InputError({name_}, "cannot be opened");
  }

  /// The next number, which must lie in [0, bound).
  std::int64_t next(std::string_view what, std::int64_t bound = largest) {
    std::int64_t value = 0;
    const Location where{name_, fmt::format("number {}", ++count_), std::string(what)};
    if (!(in_ >> value)) throw InputError(where, "is missing, or is not a whole number");
    if (value < 0 || value >= bound)
      throw InputError(where, std::to_string(value), fmt::format("is not from 0 to {}", bound - 1));
    return value;
  }

  int index(std::string_view what, std::size_t count) {
    return static_cast<int>(next(what, static_cast<std::int64_t>(count)));
  }

  std::vector<std::int64_t> several(std::string_view what, std::size_t count) {
    std::vector<std::int64_t> values(count);
    for (std::int64_t& value : values) value = next(what);
    return values;
  }

 private:
  std::string name_;
  std::ifstream in_;
  std::int64_t count_ = 0;
};

}  // namespace

Instance read_instance(const std::filesystem::path& model, const std::filesystem::path& assignment) {
  Numbers in(model);
  Instance instance;
  instance.resources.resize(in.next("resources", 100));
  const std::size_t width = instance.resources.size();
  for (auto& resource : instance.resources) resource = {in.next("transient", 2) == 1, in.next("weight")};
  instance.machines.resize(in.next("machines", most_items));
  const std::size_t machines = instance.machines.size();
  for (auto& machine : instance.machines) {
    machine = {in.index("neighborhood", machines), in.index("location", machines),
               in.several("capacity", width), in.several("safety capacity", width),
               in.several("move cost", machines)};
  }
  instance.services.resize(in.next("services", most_items));
  for (auto& service : instance.services) {
    service.min_locations = in.index("spread", most_items);
    service.dependencies.resize(in.next("dependencies", most_items));
    for (int& other : service.dependencies) other = in.index("dependency", instance.services.size());
  }
  instance.processes.resize(in.next("processes", most_items));
  Numbers initial(assignment);
  for (auto& process : instance.processes) {
    process = {in.index("service", instance.services.size()), in.several("demand", width),
               in.next("move cost"), initial.index("machine", machines)};
  }
  instance.balances.resize(in.next("balances", most_items));
  for (auto& balance : instance.balances) {
    balance = {in.index("resource", width), in.index("resource", width), in.next("ratio"), in.next("weight")};
  }
  instance.process_move_weight = in.next("process move weight");
  instance.service_move_weight = in.next("service move weight");
  instance.machine_move_weight = in.next("machine move weight");
  return instance;
}

Snapshot snapshot_of(const Instance& instance) {
  // Names are padded so that they sort as their numbers do.
  const auto name = [](std::size_t number) { return fmt::format("{:07}", number); };
  const auto resources = [&](const std::vector<std::int64_t>& amounts) {
    Resources named;
    for (const std::int64_t amount : amounts) named.emplace(name(named.size()), amount);
    return named;
  };
  Snapshot snapshot{.source = Snapshot::Source::csv};
  for (const auto& machine : instance.machines) {
    snapshot.nodes.push_back({.name = name(snapshot.nodes.size()),
                              .allocatable = resources(machine.capacity),
                              .scale_down_disabled = true});
  }
  for (const auto& process : instance.processes) {
    snapshot.pods.push_back({.name = name(snapshot.pods.size()),
                             .node = name(process.machine),
                             .workload = name(process.service),
                             .controller = Controller::other,
                             .requests = resources(process.demand),
                             .safe_to_evict = true});
  }
  return snapshot;
}

}  // namespace stowage::roadef
