#include "service/http/router.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "formats/document/value.hpp"
#include "service/refusal.hpp"
#include "service/store/store_error.hpp"

namespace stowage::service {
namespace {

bool matches(std::string_view pattern, std::string_view path, std::vector<std::string>& captures) {
  captures.clear();
  for (std::size_t brace = 0; (brace = pattern.find('{')) != std::string_view::npos;) {
    if (!path.starts_with(pattern.substr(0, brace))) return false;
    path.remove_prefix(brace);
    const std::string& capture = captures.emplace_back(path.substr(0, path.find('/')));
    if (capture.empty()) return false;
    path.remove_prefix(capture.size());
    pattern.remove_prefix(pattern.find('}') + 1);
  }
  return path == pattern;
}

}  // namespace

Response error_response(int status, std::string_view text) {
  const JsonValue error{.kind = JsonValue::Kind::string, .text = printable(text), .key = "error"};
  Response response{status, json_text({.kind = JsonValue::Kind::object, .items = {error}})};
  if (status == Refusal::unknown_caller) response.headers["WWW-Authenticate"] = "Bearer";
  if (status == Refusal::queue_full || status == 503) response.headers["Retry-After"] = "5";
  return response;
}

const Route& Router::route_of(Request& request) const {
  std::vector<std::string_view> methods;
  for (const Route& route : routes_) {
    if (!matches(route.path, request.path, request.captures)) continue;
    if (route.method == (request.method == "HEAD" ? "GET" : request.method)) return route;
    methods.push_back(route.method);
  }
  if (methods.empty())
    throw Refusal(Refusal::not_found, fmt::format("there is nothing at {:.200}", printable(request.path)));
  throw Refusal(Refusal::wrong_method, fmt::format("this path takes {}", fmt::join(methods, " or ")));
}

Response Router::answer(Request request, const BodyReader& read_body) const {
  try {
    const Route& route = route_of(request);
    request.is_from_operator = access_.check(request, route.audience);
    for (const auto& [name, value] : request.query) {
      if (std::ranges::count(route.parameters, name) == 0)
        throw InputError({"the query"}, name, "is not a parameter of this path");
    }
    request.body = read_body(route.max_body);
    return route.answer(request);
  } catch (const Refusal& refusal) {
    return error_response(refusal.kind, refusal.what());
  } catch (const InputError& error) {
    return error_response(400, error.what());
  } catch (const StoreError& error) {
    return error_response(503, fmt::format("the request could not be stored: {}", error.what()));
  } catch (const std::exception& error) {
    return error_response(500, fmt::format("internal error: {}", error.what()));
  }
}

}  // namespace stowage::service
