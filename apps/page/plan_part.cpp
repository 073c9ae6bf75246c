#include "apps/page/plan_part.hpp"

#include <algorithm>

#include "apps/page/part_writer.hpp"
#include "apps/text/json.hpp"
#include "formats/plan/plan_file.hpp"

namespace stowage {
namespace {

using Packed = PlanPacker::Packed;

/// Bounds the time that the page takes to show a plan.
constexpr int greatest_depth = 6;

/// About so many of a plan's steps are enough to judge how alike it is.
constexpr std::size_t sample_size = 2000;

/// The lines of `file` from the one that starts with `first`, up to the one that starts with `next`. Empty
/// when there is no such first line before that.
std::string_view lines_between(std::string_view file, const std::string& first, const std::string& next) {
  file = file.substr(0, file.find('\n' + next) + 1);
  const std::size_t start = file.find('\n' + first);
  return start == std::string_view::npos ? "" : file.substr(start + 1);
}

/// Browsers spell some numbers differently, so the page is given these as the plan file has them.
void write_numbers(PartWriter& part, const Plan& named) {
  const std::string file = plan_json({.objectives = named.objectives,
                                      .notes = {.purchase = named.notes.purchase},
                                      .provision = named.provision});
  const std::size_t start = file.find('{', file.find("\"objectives\""));
  part.bytes(std::string_view(file).substr(start, file.find('}', start) + 1 - start));
  part.bytes(lines_between(file, R"(  "provision": )", R"(  "cleanup": )"));
  part.bytes(lines_between(file, R"(    "purchase": )", R"(    "blockers": )"));
}

void write_new_nodes(PartWriter& part, const PlanSteps& steps) {
  for (const auto member : {&PlanSteps::NewNode::node, &PlanSteps::NewNode::wave}) {
    std::vector<std::int32_t> values(steps.provision.size());
    std::ranges::transform(steps.provision, values.begin(), member);
    part.series(values);
  }
}

/// A pod is 0 when it follows the same pod as in the base, or else 1 more than its distance from that pod. A
/// node is 0 when the base sends the pod there, 1 when the step before goes there, or else 2 more than
/// itself.
void write_steps(PartWriter& part, const Packed& plan, const Packed& base, std::size_t pod_count) {
  std::vector<std::int32_t> follower(pod_count);
  std::vector<std::int32_t> target(pod_count);
  for (std::size_t i = 0; i < base.steps.size(); ++i) {
    if (i > 0) follower[base.steps[i - 1].pod] = base.steps[i].pod;
    target[base.steps[i].pod] = base.steps[i].to;
  }
  std::vector<std::int32_t> pods;
  std::vector<std::int32_t> nodes;
  std::vector<std::int32_t> starts_first;
  PlanSteps::Step last;
  for (const PlanSteps::Step& step : plan.steps) {
    pods.push_back(step.pod == follower[last.pod] ? 0 : 1 + PartWriter::unsigned_code(step.pod - last.pod));
    const std::int32_t unforeseen = step.to == last.to ? 1 : 2 + step.to;
    nodes.push_back(step.to == target[step.pod] ? 0 : unforeseen);
    starts_first.push_back(step.start_first ? 1 : 0);
    last = step;
  }
  part.column(pods);
  part.column(nodes);
  part.column(starts_first);
}

void write_loads(PartWriter& part, const NodeLoads& loads, const NodeLoads& base) {
  part.changes(loads.pod_counts, base.pod_counts);
  part.changes(loads.hot, base.hot);
  for (std::size_t i = 0; i < loads.resources.size(); ++i) {
    const NodeLoads::OfResource& load = loads.resources[i];
    part.changes(load.peaks, base.resources.empty() ? PartWriter::Values() : base.resources[i].peaks);
    for (const auto* curve : {&load.mean, &load.high, &load.busiest}) part.series(*curve);
  }
}

}  // namespace

const Packed* PlanPacker::most_alike(const Packed& plan) const {
  std::vector<std::int32_t> target(pods_, -1);
  for (const auto& [pod, to] : plan.steps) target.at(pod) = to;
  const Packed* best = nullptr;
  std::size_t most_shared = 0;
  for (const Packed& other : kept_) {
    if (other.depth >= greatest_depth) continue;
    const std::size_t stride = 1 + other.steps.size() / sample_size;
    std::size_t shared = 0;
    for (std::size_t i = 0; i < other.steps.size(); i += stride) {
      if (target[other.steps[i].pod] == other.steps[i].to) shared += stride;
    }
    if (shared <= most_shared) continue;
    most_shared = shared;
    best = &other;
  }
  return best;
}

std::string PlanPacker::pack(int id, const PlanSteps& steps, const Plan& named, NodeLoads loads) {
  Packed plan{.id = id, .loads = std::move(loads)};
  std::vector<std::int32_t> wave_sizes;
  for (const auto& wave : steps.waves) {
    wave_sizes.push_back(static_cast<std::int32_t>(wave.size()));
    plan.steps.insert(plan.steps.end(), wave.begin(), wave.end());
  }
  const Packed none;
  const Packed* alike = most_alike(plan);
  const Packed& base = alike != nullptr ? *alike : none;
  plan.depth = base.depth + 1;

  PartWriter part;
  part.number(base.id + 1);
  write_numbers(part, named);
  write_new_nodes(part, steps);
  part.column(wave_sizes);
  write_steps(part, plan, base, pods_);
  part.bytes(Json::list(named.notes.outages).text());
  for (const auto* list :
       {&steps.cleanup, &steps.release, &steps.left_pending, &steps.left_on_fatal_nodes, &steps.under_floor})
    part.series(*list);
  write_loads(part, plan.loads, base.loads);

  std::string packed = part.packed();
  if (packed.size() > room_) return "";
  room_ -= packed.size();
  kept_.push_back(std::move(plan));
  return packed;
}

}  // namespace stowage
