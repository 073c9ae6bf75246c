#include "tests/safety/trial.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/config/config.hpp"
#include "formats/snapshot_reader.hpp"
#include "optimizer/optimize.hpp"
#include "planner/inspect.hpp"
#include "planner/verify.hpp"
#include "scheduler/explain.hpp"
#include "tests/support/files.hpp"

namespace stowage::testing {
namespace {

std::string rule_broken_by(const Trial& trial, const Plan& plan) {
  const Verdict verdict = verify(trial.snapshot, trial.settings, plan);
  return verdict.violation ? verdict.violation->rule : "valid";
}

}  // namespace

std::string node_doc(const std::string& name, const std::string& labels, const Parts& parts) {
  return fmt::format(
      "---\nkind: Node\nmetadata: {{name: {0}, labels: {{kubernetes.io/hostname: {0}, {1}}}, {2}}}\nspec: "
      "{{{3}}}\n"
      "status: {{<<: {{allocatable: {{cpu: 8, memory: 32Gi, pods: 110}}}}, {4}}}\n",
      name, labels, parts.metadata, parts.spec, parts.status);
}

std::string pod_doc(const std::string& name, const std::string& node, const Parts& parts,
                    const std::string& owner) {
  const std::size_t space = owner.find(' ');
  const std::string reference =
      owner.empty()
          ? ""
          : fmt::format("{{apiVersion: '{}', kind: {}, name: {}, controller: true}}", owner.substr(0, space),
                        owner.substr(space + 1), owner == "v1 Node" ? node : name.substr(0, name.rfind('-')));
  return fmt::format(
      "---\nkind: Pod\nmetadata: {{name: {}, namespace: t, ownerReferences: [{}], {}}}\n"
      "spec: {{<<: {{nodeName: '{}', containers: [{{name: app, resources: {{requests: {{cpu: 1}}}}}}]}}, "
      "{}}}\n"
      "status: {{{}}}\n",
      name, reference, parts.metadata, node, parts.spec, parts.status);
}

std::string anchor_doc(const std::string& labels, const Parts& parts) {
  return node_doc("b", labels, parts) + pod_doc("anchor", "b", {}, "");
}

std::string pair_doc(const Parts& parts, const std::string& owner) {
  return pod_doc("web-0", "a", parts, owner) + pod_doc("web-1", "a", parts, owner);
}

Trial::Trial(const std::string& dump, const std::string& config) {
  const Scratch scratch;
  LoadedSnapshot loaded = read_snapshot(std::vector{scratch.write("dump", dump)});
  snapshot = std::move(loaded.snapshot);
  warnings = std::move(loaded.warnings);
  if (!config.empty()) settings = read_config(scratch.write("config.yaml", config));
  settings.search.evaluations = 8;
  settings.search.effort = 0.02;
}

std::vector<Plan> Trial::plans() const {
  const Run run = optimize(snapshot, settings, {.threads = 1});
  std::vector<Plan> all;
  for (const PlanSummary& summary : run.summary.plans) {
    all.push_back(named_plan(run.summary, run.roster, summary.id, run.steps.at(summary.id)));
    EXPECT_EQ(rule_broken_by(*this, all.back()), "valid");
  }
  return all;
}

std::set<std::string> Trial::released() const {
  std::set<std::string> nodes;
  for (const Plan& plan : plans()) nodes.insert(plan.release.begin(), plan.release.end());
  return nodes;
}

std::set<std::string> Trial::moved() const {
  std::set<std::string> pods;
  for (const Plan& plan : plans()) {
    for (const Wave& wave : plan.waves) {
      for (const Move& move : wave) pods.insert(move.pod);
    }
  }
  return pods;
}

std::string Trial::blocker(const std::string& node) const {
  for (const Blocker& each : inspect(snapshot, settings).blockers) {
    if (each.node != node) continue;
    EXPECT_THAT(explain_node(snapshot, settings, {}, node).causes,
                ::testing::Contains(::testing::Field(&Cause::reason, each.reason)));
    return each.detail.empty() ? each.reason : each.reason + ": " + each.detail;
  }
  return "";
}

std::string Trial::verdict_on_move(const std::string& pod, const std::string& to) const {
  const Pod& mover = snapshot.pods.at(snapshot.find_pod("t/" + pod).value());
  return rule_broken_by(*this, {.waves = {{{mover.name, mover.node, to}}}});
}

std::string Trial::verdict_on_release(const std::vector<std::string>& nodes) const {
  return rule_broken_by(*this, {.release = nodes});
}

}  // namespace stowage::testing
