#pragma once

#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "live/apply/patient_api.hpp"

namespace stowage {

inline constexpr const char* machine_deployment_label = "cluster.x-k8s.io/deployment-name";
inline constexpr const char* delete_machine_mark = "cluster.x-k8s.io/delete-machine";

/// A MachineDeployment of Cluster API's with its Machines, as read at one moment. It throws ProviderRefusal
/// and ApiError.
class MachineDeployment {
 public:
  /// `group` is as "/apis/cluster.x-k8s.io/v1beta2", and `name` is "namespace/name".
  MachineDeployment(const PatientApi& api, std::string group, std::string name);

  bool exists() const { return !object_.is_null(); }
  const nlohmann::json& object() const { return object_; }
  int replicas() const;

  /// Those that are not being deleted, the oldest first.
  const std::vector<nlohmann::json>& machines() const { return machines_; }

  /// Throws unless its replicas are ours to change.
  void require_scalable() const;

  /// Throws when cluster-autoscaler's bounds on it do not allow a change by so many.
  void require_room(int change) const;

  /// Whether lowering its replicas by one would delete one Machine that is not being deleted yet.
  bool is_steady() const;

  /// Changes replicas and annotations in one step. False when it has changed since it was read.
  bool change(int replicas_by, nlohmann::json annotations) const;

  /// The same for a Machine's annotation.
  bool annotate(const nlohmann::json& machine, const std::string& key, const nlohmann::json& value) const;

  [[noreturn]] void refuse(std::string_view why) const;

 private:
  bool patch(const std::string& path, const nlohmann::json& object, nlohmann::json changes) const;

  const PatientApi& api_;
  std::string group_;
  std::string name_;
  nlohmann::json object_;
  std::vector<nlohmann::json> machines_;
  std::vector<int> set_sizes_;  ///< Of the MachineSets that want any replica.
};

}  // namespace stowage
