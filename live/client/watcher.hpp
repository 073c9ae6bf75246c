#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "live/client/client.hpp"

namespace stowage {

/// Follows a collection on a thread of its own: lists it, watches it, and after a dropped or expired watch
/// carries on or lists it again. It ends promptly when destroyed.
class Watcher {
 public:
  /// All are called on that thread.
  struct Handler {
    std::function<void()> begin_list;  ///< What follows, until `end_list`, replaces all that is known.
    std::function<void(nlohmann::json&)> listed;
    std::function<void()> end_list;
    std::function<void(nlohmann::json&)> changed;  ///< Added or modified.
    std::function<void(nlohmann::json&)> removed;
    std::function<void(const std::string&)> listed_at;  ///< The listing's resourceVersion, before `end_list`.
  };

  /// The client must outlive it. Given the resourceVersion of a listing, it carries on from that.
  Watcher(const KubeClient& client, std::string path, Handler handler,
          std::optional<std::string> listed_at = std::nullopt);
  ~Watcher();

  /// Why it is not following the collection at this moment, if it is not. It keeps trying. There is none
  /// before its first failure, so wait for `end_list` to know that it has begun.
  std::optional<ApiError> trouble() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace stowage
