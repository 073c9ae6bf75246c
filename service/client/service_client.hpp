#pragma once

#include <filesystem>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "live/client/http.hpp"
#include "live/connection.hpp"

namespace stowage {

/// Where `stowage serve` listens, and who is asking.
struct ServiceAccess {
  std::string url;
  std::string token;
  std::filesystem::path token_file;   ///< Wins over `token`. Read for each request, so it may be rotated.
  std::filesystem::path authorities;  ///< A PEM file to trust instead of the system's.
};

/// Requests to the service. Threads may share it.
class ServiceClient {
 public:
  /// Throws InputError for a bad URL or file, and for a token that would travel in the clear.
  explicit ServiceClient(ServiceAccess access);

  /// For a service in this process, which `answer` stands for.
  explicit ServiceClient(std::function<HttpReply(const HttpRequest&)> answer) : answer_(std::move(answer)) {}

  /// The reply's JSON, or null for an empty one. The body is JSON unless a header says otherwise. Throws
  /// ApiError, with the service's own words where it has given any.
  nlohmann::json send(HttpRequest request) const;

  /// The same, for a request that is safe to repeat. It waits out transient errors for up to `patience`.
  nlohmann::json persist(const HttpRequest& request, std::chrono::duration<double> patience) const;

 private:
  std::string token() const;

  ServiceAccess access_;
  std::string url_ = "the service";
  std::function<HttpReply(const HttpRequest&)> answer_;
};

/// A member as a path or a person needs it: text as it is, a number in digits, and null as nothing.
std::string shown_member(const nlohmann::json& object, std::string_view key);

/// Whether a job, as the service describes it, has reached its last state.
bool has_ended(const nlohmann::json& job);

}  // namespace stowage
