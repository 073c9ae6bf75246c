#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "live/client/client.hpp"

namespace stowage {

inline constexpr const char* lease_name = "stowage-apply";
inline constexpr const char* repair_key = "stowage/repair";
inline constexpr const char* orders_key = "stowage/orders";

/// How far an apply has come. It is kept on the lease, where it outlives the process.
struct Bookmark {
  std::string plan;  ///< The plan's id.
  int wave = 0;      ///< From 0: the first that has not ended.
  bool steered = true;

  /// When the cluster's newest pod was created, as that wave began. Its replacements are newer.
  std::string newest_pod;

  std::string repair;  ///< From `Repair::note`. Empty for an apply that does not repair.

  /// From `machines_of`: which machines the nodes to release were at the start. Empty without a provider.
  std::string machines;
};

/// The Lease that keeps two applies apart, or under another name two leaders. A thread renews it while this
/// object holds it.
class Lease {
 public:
  /// What the last holder left.
  struct Legacy {
    std::optional<Bookmark> bookmark;
    bool died = false;   ///< It never let go, so its gates and admission configuration may remain.
    std::string orders;  ///< The nodes that were asked for, and neither kept nor given back.
  };

  /// Takes the lease, making the namespace if need be. If it has a holder, watches it for at most its
  /// duration, and takes it only if it is not renewed. Throws ApiError: with status 409 and the holder's name
  /// when another has it.
  Lease(const KubeClient& client, const std::string& space, const std::string& name = lease_name);

  /// Stops renewing. Without `let_go` or `remove`, the next holder finds that this one died.
  ~Lease();

  const Legacy& legacy() const;

  /// Whether another process has taken it, as it may after a long outage.
  bool lost() const;

  /// Whether it was renewed recently enough that no other process can have taken it.
  bool fresh() const;

  /// These throw ApiError, and may be called again.
  void record(const Bookmark& bookmark);
  void record_orders(const std::string& orders);
  void let_go(bool as_dead = false);  ///< Keeps the bookmark. With `as_dead`, the next holder is told `died`.
  void remove();     ///< While it holds orders it stays, without its bookmark, so that no node is forgotten.
  void give_back();  ///< Leaves it as it was found.

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// The namespaces other than `space` in which an apply is running, or was cut off. Ask only while holding the
/// lease of `space`: of two that start together, at least one then sees the other. None when leases may not
/// be listed. Throws ApiError.
std::optional<std::vector<std::string>> other_leased_namespaces(const KubeClient& client,
                                                                const std::string& space);

/// For when they may not.
inline constexpr const char* cannot_list_leases =
    "the credentials may not list leases, so an apply under another --namespace would go unnoticed; "
    "deploy/rbac-apply.yaml has that right";

}  // namespace stowage
