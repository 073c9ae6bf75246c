#pragma once

#include <set>
#include <string>
#include <vector>

#include "cluster/plan.hpp"
#include "cluster/snapshot.hpp"

// Small dumps in flow-style YAML, and what the planner makes of them.

namespace stowage::testing {

/// Members to put in an object's metadata, spec and status.
struct Parts {
  std::string metadata;
  std::string spec;
  std::string status;
};

/// Has 8 cores, and the host name label beside `labels`.
std::string node_doc(const std::string& name, const std::string& labels = "", const Parts& parts = {});

/// A Ready pod of one core in "t". Its owner is "apiVersion Kind", and is called what the pod is, up to its
/// last hyphen.
std::string pod_doc(const std::string& name, const std::string& node, const Parts& parts = {},
                    const std::string& owner = "apps/v1 ReplicaSet");

/// The node b, which a bare pod keeps.
std::string anchor_doc(const std::string& labels = "", const Parts& parts = {});

/// The pods web-0 and web-1 on the node a.
std::string pair_doc(const Parts& parts = {}, const std::string& owner = "apps/v1 ReplicaSet");

inline const Parts unready = {.status = "conditions: [{type: Ready, status: 'False'}]"};

struct Trial {
  /// `config` is YAML.
  explicit Trial(const std::string& dump, const std::string& config = "");

  /// Of a whole front, each plan of which must pass the verifier.
  std::vector<Plan> plans() const;
  std::set<std::string> released() const;
  std::set<std::string> moved() const;

  /// What `inspect` says keeps a node, as "reason: detail", or nothing. `explain` must give that reason too.
  std::string blocker(const std::string& node) const;

  /// The rule that refuses a plan of one move, or "valid".
  std::string verdict_on_move(const std::string& pod, const std::string& to) const;
  std::string verdict_on_release(const std::vector<std::string>& nodes) const;

  Snapshot snapshot;
  Settings settings;
  std::vector<std::string> warnings;
};

}  // namespace stowage::testing
