#pragma once

#include <map>
#include <memory>
#include <string>

#include "formats/document/value.hpp"

namespace httplib {
class Client;
}

namespace stowage::testing {

struct Answer {
  int status = 0;  ///< 0 when none came.
  std::string body;

  JsonValue json() const { return parse_json(body, "the answer"); }
};

/// Throws when the object has no such member.
JsonValue member_of(const JsonValue& object, const std::string& key);

/// An HTTP client that keeps its connection.
class Caller {
 public:
  using Headers = std::map<std::string, std::string>;

  /// `authority` is a file with the one certificate that it trusts.
  explicit Caller(const std::string& url, const std::string& authority = "");
  ~Caller();

  Answer send(const std::string& method, const std::string& target, const std::string& body = "",
              const Headers& headers = {});

 private:
  std::unique_ptr<httplib::Client> client_;
};

}  // namespace stowage::testing
