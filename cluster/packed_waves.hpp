#pragma once

#include <cstdint>
#include <vector>

#include "cluster/members.hpp"
#include "cluster/run.hpp"

// Waves as runs, checkpoints and messages hold them: two numbers a step.

namespace stowage {

struct PackedStep {
  std::int32_t pod = 0;  ///< Its bits are inverted where it starts first.
  std::int32_t to = 0;
};

using PackedWaves = std::vector<std::vector<PackedStep>>;

template <>
inline constexpr auto members_of<PackedStep> = list_members(&PackedStep::pod, &PackedStep::to);

template <>
inline constexpr auto members_of<PlanSteps::NewNode> =
    list_members(&PlanSteps::NewNode::node, &PlanSteps::NewNode::wave);

inline PackedWaves packed(const std::vector<std::vector<PlanSteps::Step>>& waves) {
  PackedWaves result;
  for (const auto& wave : waves) {
    auto& steps = result.emplace_back();
    for (const PlanSteps::Step& step : wave)
      steps.push_back({step.start_first ? ~step.pod : step.pod, step.to});
  }
  return result;
}

inline std::vector<std::vector<PlanSteps::Step>> unpacked(const PackedWaves& waves) {
  std::vector<std::vector<PlanSteps::Step>> result;
  for (const auto& wave : waves) {
    auto& steps = result.emplace_back();
    for (const auto [pod, to] : wave) steps.push_back({pod < 0 ? ~pod : pod, to, pod < 0});
  }
  return result;
}

}  // namespace stowage
