#pragma once

#include <stdexcept>
#include <string>

namespace stowage {

/// Which cluster to talk to. As for kubectl, the default is $KUBECONFIG, then ~/.kube/config, then the pod's
/// own service account.
struct Connection {
  std::string kubeconfig;
  std::string context;
};

/// A request that the API server refused or did not answer. The message never holds a credential.
class ApiError : public std::runtime_error {
 public:
  ApiError(int status, const std::string& message) : std::runtime_error(message), status_(status) {}

  /// The HTTP status, or 0 when there was no answer.
  int status() const { return status_; }

  /// Whether the same request may succeed later: the server was unreachable, starting or overloaded.
  bool transient() const { return status_ == 0 || status_ == 429 || status_ >= 500; }

 private:
  int status_;
};

}  // namespace stowage
