#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cluster/run.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

struct Extensions;

/// The first rule that a plan breaks.
struct Violation {
  int wave = 0;      ///< From 1. 0 for the clean-up, the release and the end state.
  std::string rule;  ///< Such as "capacity" or "hold".
  std::string message;
};

struct Verdict {
  std::optional<Violation> violation;
  PlanSummary summary;  ///< As the replay scores it. Set only when there is no violation.

  std::vector<std::string> outages;  ///< The workloads that go down, as "shop/Deployment/web".
  std::vector<std::string> excused;  ///< Pods that `Settings::survive` cannot protect today either.
};

template <>
inline constexpr auto first_members<Verdict> = std::tuple(&Verdict::violation, &Verdict::summary);

/// Replays a plan on a snapshot from scratch. Only its new pods and nodes, clean-up, waves and release are
/// read, and the UIDs of its moves where both sides have them. Throws InputError when the snapshot and the
/// settings do not go together.
Verdict verify(const Snapshot& snapshot, const Settings& settings, const Plan& plan,
               const Extensions* extensions = nullptr);

/// The cluster as a valid plan leaves it. Pods keep their names, and placed ones are Ready. Released nodes
/// are gone with what was on them, as are cleared pods. An evicted pod that is expected to stick stays behind
/// too, Terminating. New nodes keep the plan's names, and have a pod of each DaemonSet, named as POD@NODE.
Snapshot after(Snapshot snapshot, const Plan& plan);

}  // namespace stowage
