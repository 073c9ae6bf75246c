#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cluster/plan.hpp"
#include "live/apply/cluster_cache.hpp"
#include "live/apply/patient_api.hpp"

namespace stowage {

/// The cluster as the verifier should see it: each budget allows what it will once its pods are healthy, as
/// the executor waits for that.
LiveState read_live_state(const PatientApi& api, ClusterCache& cache);

/// What a budget allows at this moment. Unlimited when it has gone.
int allowed_by(const PatientApi& api, const std::string& budget);

/// The evictions that a wave takes from each budget that cannot give them now. A move that starts first takes
/// none.
std::map<std::string, int> budgets_short_for(const LiveState& state, const Wave& wave);

/// The families of the wave's pods that a budget selects.
std::set<std::string> families_under(const Snapshot& snapshot, const std::string& budget, const Wave& wave);

/// The plan's settings, without what cannot be checked on this snapshot. Says what that is in `warnings`.
Settings settings_for(const Plan& plan, const Snapshot& snapshot, std::vector<std::string>& warnings);

/// The first rule that the plan breaks, for people.
std::optional<std::string> fault_in(const Snapshot& snapshot, const Settings& settings, const Plan& plan);

/// The workloads that the plan takes down. None when it breaks a rule.
std::optional<std::vector<std::string>> outages_of(const Snapshot& snapshot, const Settings& settings,
                                                   const Plan& plan);

/// For an apply without steering: why the pods of this wave, from 0, might not all find a place on the open
/// nodes, wherever that is.
std::optional<std::string> fault_without_steering(const Snapshot& snapshot, const Settings& settings,
                                                  const Plan& rest, int wave);

/// The snapshot as if these nodes had come as promised, under the plan's names. Throws InputError when it
/// cannot tell what one would be like.
Snapshot with_nodes_added(const Snapshot& snapshot, std::vector<Provision> provisions);

}  // namespace stowage
