#pragma once

#include <string>
#include <vector>

#include "scheduler/place.hpp"
#include "tests/support/builders.hpp"

namespace stowage::testing {

using Names = std::vector<std::string>;

/// A listed job in the namespace of sketched pods, whose replicas have the label app=`name`.
inline Job job(const std::string& name, int replicas, double cores = 1, const std::string& queue = "",
               const std::string& label = "") {
  return {.name = name,
          .replicas = replicas,
          .pod = {.space = "shop",
                  .labels = {{"app", name}},
                  .requests = {{"cpu", static_cast<Amount>(cores * 1000)}}},
          .queue = queue,
          .label = label};
}

inline Job as_gang(Job whole) {
  whole.gang = true;
  return whole;
}

inline Placed place_on(const Sketch& cluster, const std::vector<Job>& jobs, const Plan* guide = nullptr) {
  return place(cluster.snapshot(), cluster.settings, jobs, {guide});
}

/// The node of each move, in order: of all, or of the pods whose names start with "`job`-".
inline Names targets_of(const Scheduled& result, const std::string& job = "") {
  Names nodes;
  for (const Wave& wave : result.plan.waves) {
    for (const Move& move : wave) {
      if (job.empty() || move.pod.starts_with("shop/" + job + "-")) nodes.push_back(move.to);
    }
  }
  return nodes;
}

inline Sketch cluster_of(const Names& nodes, double cores = 8) {
  Sketch cluster;
  for (const std::string& name : nodes) cluster.add_node(name, cores);
  return cluster;
}

}  // namespace stowage::testing
