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

  const ClusterAccess access;
  const HttpClient http;
  Credentials credentials;

 private:
  ApiReply page(const std::string& path, const std::string& next, const std::stop_token& stop);
};

/// `path` with one more parameter, such as "limit=500".
std::string with_parameter(const std::string& path, const std::string& parameter);

/// A member of an object's metadata, or "" when it is not there as text.
std::string metadata_text(const nlohmann::json& object, const char* name);

}  // namespace stowage
