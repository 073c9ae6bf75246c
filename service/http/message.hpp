#pragma once

#include <map>
#include <string>
#include <vector>

namespace stowage::service {

struct Request {
  std::string method;
  std::string path;
  std::multimap<std::string, std::string> query;
  std::map<std::string, std::string> headers;  ///< By their names in lower case.
  std::vector<std::string> captures;           ///< What stands in the path for the route's {braces}.
  std::string body;
  bool is_from_operator = false;

  /// Empty when it is absent.
  std::string header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
  }
};

struct Response {
  int status = 200;
  std::string body;
  std::string type = "application/json";
  std::map<std::string, std::string> headers;
};

}  // namespace stowage::service
