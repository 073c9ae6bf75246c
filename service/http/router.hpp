#pragma once

#include <functional>

#include "service/http/access.hpp"

namespace stowage::service {

struct Route {
  std::string method;
  std::string path;  ///< As in OpenAPI: "/v1/jobs/{id}".
  Audience audience = Audience::operators;
  std::function<Response(const Request&)> answer;  ///< May throw Refusal, InputError or StoreError.
  std::vector<std::string> parameters;             ///< Of the query. Any other is refused.
  std::size_t max_body = 0;                        ///< In bytes, with any Content-Encoding undone.
};

/// {"error": text}
Response error_response(int status, std::string_view text);

/// Finds a request's route, checks the caller, and turns exceptions into responses. Pages are more routes.
class Router {
 public:
  Router(std::vector<Route> routes, Access access) : routes_(std::move(routes)), access_(std::move(access)) {}

  /// Returns the body, or throws Refusal when it is longer than so many bytes.
  using BodyReader = std::function<std::string(std::size_t)>;

  /// The body is read only once the caller is known to be allowed.
  Response answer(Request request, const BodyReader& read_body) const;

  bool has_tokens() const { return access_.has_tokens(); }

 private:
  const Route& route_of(Request& request) const;

  std::vector<Route> routes_;
  Access access_;
};

}  // namespace stowage::service
