#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "cluster/snapshot.hpp"

namespace stowage::roadef {

/// A machine reassignment problem of the ROADEF/EURO 2012 challenge. Machines are nodes and processes are
/// pods, under the same numbers.
struct Instance {
  struct Resource {
    bool transient = false;  ///< A moved process goes on using it on its first machine too.
    std::int64_t weight = 0;
  };

  struct Machine {
    int neighborhood = 0;
    int location = 0;
    std::vector<std::int64_t> capacity;
    std::vector<std::int64_t> safety;
    std::vector<std::int64_t> move_cost;  ///< By target.
  };

  struct Service {
    int min_locations = 0;
    std::vector<int> dependencies;
  };

  struct Process {
    int service = 0;
    std::vector<std::int64_t> demand;
    std::int64_t move_cost = 0;
    int machine = 0;
  };

  struct Balance {
    int first = 0;
    int second = 0;
    std::int64_t ratio = 0;
    std::int64_t weight = 0;
  };

  std::vector<Resource> resources;
  std::vector<Machine> machines;
  std::vector<Service> services;
  std::vector<Process> processes;
  std::vector<Balance> balances;
  std::int64_t process_move_weight = 0;
  std::int64_t service_move_weight = 0;
  std::int64_t machine_move_weight = 0;
};

/// Throws InputError.
Instance read_instance(const std::filesystem::path& model, const std::filesystem::path& assignment);

/// The machines, processes and capacities. Resources are named by their numbers. No node is ever released.
Snapshot snapshot_of(const Instance& instance);

}  // namespace stowage::roadef
