#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "live/connection.hpp"

namespace stowage {

inline constexpr std::string_view merge_patch = "application/merge-patch+json";
inline constexpr std::string_view strategic_patch = "application/strategic-merge-patch+json";

struct ApiRequest {
  std::string method = "GET";
  std::string path;  ///< With any query. Names in it must have gone through `url_escaped`.
  std::string body;
  std::string_view content_type = "application/json";

  /// For a request that is only safe at this moment: it is not sent again after a 429 or a lost connection.
  bool once = false;
};

struct ApiReply {
  int status = 0;
  std::string body;
  std::string request;  ///< "POST /api/v1/...", for messages.

  bool ok() const { return status >= 200 && status < 300; }

  /// The body of a reply that is ok. Otherwise throws ApiError with the server's message.
  nlohmann::json json() const;

  /// The server's message, from a Status or from plain text.
  std::string message() const;
};

/// Talks to one API server, over verified TLS. Threads may share it. Its user agent, and so its field
/// manager, is "stowage".
class KubeClient {
 public:
  /// Throws InputError when the kubeconfig is missing or wrong.
  explicit KubeClient(const Connection& connection);
  ~KubeClient();

  /// For messages.
  const std::string& server() const;
  const std::string& context() const;

  /// Backs off while the server throttles, and renews expired credentials. A 429 from a disruption budget is
  /// returned at once. Throws ApiError only when no answer comes, which leaves open whether the request took
  /// effect.
  ApiReply send(const ApiRequest& request) const;

  /// Pages through a collection, and returns its resourceVersion. When the listing expires, it calls
  /// `restart` and begins again. Items have no `kind`. Throws ApiError.
  std::string list(const std::string& path, const std::function<void(nlohmann::json&)>& item,
                   const std::function<void()>& restart) const;

  /// The same, but asks for metadata only, and gives each object's resourceVersion after its name, which is
  /// "namespace/name" if it has a namespace. Like `list`, it shows the collection as it is now.
  std::string list_versions(const std::string& path,
                            const std::function<void(std::string, std::string_view)>& item,
                            const std::function<void()>& restart) const;

 private:
  friend class Watcher;
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace stowage
