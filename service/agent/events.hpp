#pragma once

#include <functional>
#include <string>

#include "live/apply.hpp"
#include "live/client/client.hpp"

namespace stowage {

/// Tells the cluster what a loop does, as Kubernetes Events. A failure to write one is only a warning.
class Events {
 public:
  /// The client must outlive it.
  Events(const KubeClient& client, std::function<void(const std::string&)> warn)
      : client_(client), warn_(std::move(warn)) {}

  void tell_of_move(const MoveReport& move) const;
  void tell_of_nodes(const ApplyReport& report) const;

  /// On the namespace in which the loop keeps its lease.
  void tell_of_stop(const std::string& space, const std::string& why) const;

 private:
  struct Subject {
    std::string kind;
    std::string name;  ///< After its namespace, if it has one.
    std::string uid;
  };

  void write(const std::string& space, const Subject& subject, const std::string& reason,
             const std::string& message, const char* type = "Normal") const;

  const KubeClient& client_;
  std::function<void(const std::string&)> warn_;
};

}  // namespace stowage
