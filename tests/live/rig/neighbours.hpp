#pragma once

#include <string>
#include <vector>

#include "tests/live/rig/control_plane.hpp"

// The small servers that stand around the control plane. Each script of this folder describes itself.
namespace stowage::testing {

/// Runs one of those scripts, until this object ends.
class Neighbour {
 public:
  Neighbour(const ControlPlane& rig, const std::string& script, const Words& options = {});

  std::string url() const;
  Words calls() const;  ///< The lines that it has recorded.

 protected:
  const ControlPlane& rig_;
  Scratch out_;
  Process process_;
};

class FaultyProxy : public Neighbour {
 public:
  FaultyProxy(const ControlPlane& rig, const Words& options) : Neighbour(rig, "faulty-proxy", options) {}

  /// A copy of a kubeconfig of the rig that leads through the proxy.
  std::string reroute(const std::string& kubeconfig) const;
};

/// It is in force once constructed.
class EvictionWebhook : public Neighbour {
 public:
  explicit EvictionWebhook(const ControlPlane& rig, double delay_seconds = 0);
  ~EvictionWebhook();

  void refuse(int status, const std::string& message) const;
  void allow() const;

 private:
  bool is_in_force() const;
};

}  // namespace stowage::testing
