#pragma once

#include <string>

#include "tests/live/rig/neighbours.hpp"

namespace stowage::testing {

inline constexpr const char* claims_path = "/apis/karpenter.sh/v1/nodeclaims";
inline constexpr const char* pool_path = "/apis/karpenter.sh/v1/nodepools/general";

/// The script fake-cloud, with the custom resources of one provider. Their definitions are the real ones if
/// $STOWAGE_CRDS or ../shared/data/crds has those, and otherwise ours, which check nothing. It prints which.
class FakeCloud : public Neighbour {
 public:
  /// `provider` is as `--provider` has it, and `version` is Cluster API's.
  FakeCloud(const ControlPlane& rig, const std::string& provider, const std::string& version = "v1beta2");

  /// What `stowage apply` needs to use it.
  Words options() const;

  /// Gets a node in the zone "east" without Stowage, and returns its name once it takes pods.
  std::string add_node(const std::string& type) const;

  /// Lets the provider make that type: Cluster API needs a MachineDeployment for it.
  void offer(const std::string& type) const;

  /// The types of the machines that are paid for, sorted.
  Words machines() const;

  std::string machine_path(const std::string& resource, const std::string& name = "") const;
  std::filesystem::path file(const std::string& name) const { return out_.path() / name; }
  void touch(const std::string& name) const { out_.write(name, ""); }

 private:
  std::string command(const std::string& action) const;

  std::string provider_;
  std::string version_;
};

}  // namespace stowage::testing
