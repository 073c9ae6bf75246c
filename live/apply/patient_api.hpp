#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>

#include "live/client/client.hpp"

namespace stowage {

using Seconds = std::chrono::duration<double>;
using Moment = std::chrono::steady_clock::time_point;

inline Moment now() { return std::chrono::steady_clock::now(); }

/// Ends an apply, with the reason for the report.
struct Halt : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The operator has asked for a stop.
struct Interrupted : Halt {
  Interrupted() : Halt("it was interrupted") {}
};

/// Sits out an API server's absence. Every request made through it must be safe to repeat.
class PatientApi {
 public:
  /// `stop` may be null.
  PatientApi(const KubeClient& client, Seconds patience, const std::atomic<bool>* stop)
      : client_(client), patience_(patience), stop_(stop) {}

  const KubeClient& client() const { return client_; }
  Seconds patience() const { return patience_; }

  /// Repeats `action` while it throws a transient ApiError, and throws that once patience has run out.
  /// A 401 or 403 counts as transient for a few seconds.
  void persist(const std::function<void()>& action) const;

  /// The first answer that is neither the server's own failure nor a denial.
  ApiReply send(const ApiRequest& request) const;

  /// The same, but it takes a denial for an answer.
  ApiReply ask(const ApiRequest& request) const;

  /// Throws Interrupted if a stop has been asked for.
  void heed_stop() const;

 private:
  const KubeClient& client_;
  Seconds patience_;
  const std::atomic<bool>* stop_;
};

/// "/api/v1/namespaces/shop/pods/web-1" from "/api/v1", "pods" and "shop/web-1".
std::string object_path(std::string_view group, std::string_view resource, std::string_view name);

}  // namespace stowage
