#pragma once

#include "live/client/client.hpp"
#include "live/client/credentials.hpp"

namespace stowage {

/// What KubeClient and Watcher are made of: their requests, in a form that can be stopped and streamed.
struct KubeClient::Parts {
  explicit Parts(const Connection& connection);

  /// Adds credentials, renews them once after a 401, and waits out throttling.
  ApiReply send(HttpRequest request);

  std::string list(const std::string& path, const std::function<void(nlohmann::json&)>& item,
                   const std::function<void()>& restart, const std::stop_token& stop);
  std::string list_versions(const std::string& path,
                            const std::function<void(std::string, std::string_view)>& item,
                            const std::function<void()>& restart);

  const ClusterAccess access;
  const HttpClient http;
  Credentials credentials;

 private:
  struct PageEnd {
    std::string next;  ///< The `continue` token.
    std::string version;
  };

  ApiReply page(HttpRequest request, const std::string& next);
  std::string page_through(const HttpRequest& request, const std::function<PageEnd(ApiReply&)>& take,
                           const std::function<void()>& restart);
};

/// `path` with one more parameter, such as "limit=500".
std::string with_parameter(const std::string& path, const std::string& parameter);

/// A member of an object's metadata, or "" when it is not there as text.
std::string metadata_text(const nlohmann::json& object, const char* name);

}  // namespace stowage
