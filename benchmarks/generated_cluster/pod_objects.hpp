#pragma once

#include "benchmarks/generated_cluster/cluster.hpp"
#include "benchmarks/generated_cluster/json_file.hpp"

namespace stowage::generated {

/// Adds the pods of one workload to the list's items.
void write_pods(JsonFile& json, const Cluster& cluster, int id, Random& random);

}  // namespace stowage::generated
