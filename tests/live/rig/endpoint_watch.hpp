#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "tests/live/rig/control_plane.hpp"

namespace stowage::testing {

/// Watches every change to the EndpointSlices of "shop", with none of the product's code.
class EndpointWatch {
 public:
  /// Returns once each Service has a ready endpoint.
  explicit EndpointWatch(const ControlPlane& rig);

  /// The Services that have lost their last one since, once it has caught up. Throws if it missed any change.
  std::set<std::string> outages();

  int changes() const { return changes_; }

 private:
  struct Slice {
    std::string service;
    std::string version;
    int ready = 0;
  };

  void note(const Json& slice, bool gone);
  int ready_endpoints(const std::string& service) const;
  void follow(const std::stop_token& stop, const std::string& version);

  const ControlPlane& rig_;
  std::mutex mutex_;
  std::map<std::string, Slice> slices_;  ///< By name.
  std::set<std::string> outages_;
  std::atomic<int> changes_ = 0;
  std::atomic<bool> cut_ = false;
  std::jthread thread_;
};

}  // namespace stowage::testing
