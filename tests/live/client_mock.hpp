#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "live/connection.hpp"
#include "tests/support/files.hpp"

namespace stowage::testing {

struct MockRequest {
  std::string method;
  std::string path;
  std::map<std::string, std::string> parameters;
  std::map<std::string, std::string> headers;  ///< Repeats are joined by commas.
  std::string body;
  int port = 0;  ///< The client's.
};

struct MockReply {
  enum class Ending { whole, dropped, held_open };

  int status = 200;
  std::string body;
  std::map<std::string, std::string> headers;
  Ending ending = Ending::whole;
};

/// A self-signed certificate for one name, such as "IP:127.0.0.1" or "DNS:api.test".
struct MockCertificate {
  explicit MockCertificate(const std::string& name = "IP:127.0.0.1");

  Scratch folder;
  std::string file = folder.path() / "certificate.pem";
  std::string key_file = folder.path() / "key.pem";
};

/// An HTTP server on loopback. It makes one reply at a time.
class MockServer {
 public:
  using Answer = std::function<MockReply(MockRequest&)>;

  /// With `own` it speaks TLS, and with `client` too it demands that certificate.
  explicit MockServer(Answer answer, const MockCertificate* own = nullptr,
                      const MockCertificate* client = nullptr);
  ~MockServer();

  const std::string& url() const;
  std::vector<MockRequest> requests() const;

  /// Writes a kubeconfig for it, with more fields for its user and its cluster.
  Connection connection(const nlohmann::json& user = {}, nlohmann::json cluster = {}) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Gives these replies in turn, and then the last for ever.
MockServer::Answer in_turn(std::vector<MockReply> replies);

/// One page of a list.
MockReply page_of(const nlohmann::json& items, const std::string& next = "",
                  const std::string& version = "1");

std::string kubeconfig_text(const nlohmann::json& user, const nlohmann::json& cluster);

/// Sets an environment variable, or with none unsets it, for this object's life.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::optional<std::string>& value);
  ~ScopedVariable();

 private:
  std::string name_;
  std::optional<std::string> old_;
};

/// The message of the Error that `action` throws.
template <class Error, class Action>
std::string message_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace stowage::testing
