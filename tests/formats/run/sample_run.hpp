#pragma once

#include "cluster/fingerprint.hpp"
#include "cluster/run.hpp"
#include "cluster/snapshot.hpp"
#include "tests/formats/config/unusual_settings.hpp"

// The folder run/release_0_1 holds these two.

namespace stowage::testing {

/// Has something in every part of a snapshot.
inline Snapshot sample_snapshot() {
  const Selector web{{{"app", Requirement::Operator::not_in, {"db", "cache"}}}};
  const NodeTerm term{web, {}};
  const PodTerm near{web, "zone", {"shop"}, Selector{}};
  const Constraints constraints{
      web,           NodeAffinity{{term}}, {{"team", "ml", TaintEffect::no_execute}, {}},
      {near},        {{{}, "host"}},       {{web, "zone", 2, 3, false, false, true}},
      {{80, "UDP"}}, {{term, 5}},          {{near, 6}},
      {{near, 7}}};
  Snapshot snapshot{.time = 1'700'000'000};
  snapshot.nodes = {
      {.name = "a", .labels = {{"zone", "z"}}, .taints = {{"team", "ml"}}, .allocatable = {{"cpu", 4000}}},
      {.name = "b",
       .price = 0.1,
       .ready = false,
       .signals = {{"x", 1.5}},
       .alerts = {{"Hot", Severity::p0}}}};
  snapshot.pods = {
      {.name = "shop/old", .node = "b", .deleted = 5, .finalizers = {"x"}},
      {.name = "shop/web-1", .node = "a", .labels = {{"app", "web"}}, .constraints = constraints},
      {.name = "shop/web-2", .labels = {{"app", "web"}}, .constraints = constraints}};
  snapshot.budgets = {{"shop/web", "shop", web, 1}};
  snapshot.volumes = {{"shop/data", {"pv", {{{term}}}, "ebs", true}}};
  snapshot.namespaces = {{"shop", {{"team", "web"}}}};
  snapshot.colocations = {{"web", "db", 1}};
  snapshot.forecast = {2, {{"web", {{"cpu", {1, 2}}}}}, {}, {{"a", {{"cpu", {3, 4}}}}}};
  snapshot.alerts = {{"Etcd", Severity::p1}};
  return snapshot;
}

inline Run sample_run(RunSummary::Stop stop = RunSummary::Stop::finished) {
  const PlanSummary best{1, 1, 2, 3, 4, 5, {{0.1, 1.0 / 3, -50, 1e-9, 1e21, 6, 7}}};
  return {{unusual_settings(),
           fingerprint_of(sample_snapshot()),
           stop,
           40,
           true,
           {{}, best},
           {{1, 2, 3, 4, 5, 6, 7}},
           {Objective::residual},
           {{Objective::loss, 0.9, 1.5}},
           {{10, 0.5}},
           0.25,
           {{"greedy", best}},
           {{"b", "shop/old", "terminating", ""}}},
          {{"a", "b"},
           {{"shop/old", "u0", "", 1}, {"shop/web-1", "u1", "web", 0}, {"shop/web-2", "u2", "web", -1}}},
          {{}, {{0}, {{{1, 1}, {2, 0}}, {{2, 1}}}, {0}, {2}, {0}, {1}}}};
}

}  // namespace stowage::testing
