#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "tests/live/rig/control_plane.hpp"

namespace stowage::testing {

/// Moments are resourceVersions.
struct PodLife {
  std::string name;
  std::string app;
  std::string node;
  std::uint64_t created = 0;
  std::uint64_t stopped = 0;             ///< When it began to. 0 if it has not.
  std::vector<std::uint64_t> readiness;  ///< When it began to serve, ceased to, began again, and so on.

  bool served_at(std::uint64_t version) const;
};

/// What happened to the pods of "shop". A pod's app is its label of that name.
struct Observations {
  std::vector<std::string> departures;           ///< "APP NODE" for each pod that began to stop, in order.
  std::vector<std::string> arrivals;             ///< "APP NODE" for each pod that was bound, in order.
  std::map<std::string, std::string> last_node;  ///< By pod name, those that are gone included.

  /// Each moment at which a budget was exceeded, or a node held more cpu than it has.
  std::set<std::string> faults;

  std::map<std::string, PodLife> lives;  ///< By UID.

  int serving(const std::string& app, std::uint64_t version) const;
};

/// Watches every change to the pods of "shop", with none of the product's code. Budgets and nodes are read
/// once, at the start.
class Observer {
 public:
  explicit Observer(const ControlPlane& rig);

  /// All so far, once it has caught up with the cluster.
  Observations seen();

 private:
  std::string relist();
  void follow(const std::stop_token& stop, std::string version);
  void note(const Json& pod, bool gone);
  void check();

  const ControlPlane& rig_;
  std::map<std::string, int> millicores_;     ///< By node.
  std::map<std::string, int> least_serving_;  ///< By app.

  struct Sighting {
    std::string version;
    std::string app;
    std::string node;
    int millicores = 0;
    bool serving = false;
    bool stopping = false;
  };

  std::mutex mutex_;
  std::map<std::string, Sighting> pods_;  ///< By UID.
  Observations seen_;
  std::jthread thread_;
};

}  // namespace stowage::testing
