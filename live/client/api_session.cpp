#include "live/client/api_session.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "formats/kubernetes/field.hpp"
#include "live/client/url.hpp"

namespace stowage {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;

constexpr int most_listings = 5;
constexpr int most_page_tries = 5;

/// A server that cannot leave out the rest sends whole objects.
constexpr const char* metadata_only =
    "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1, application/json";

bool is_throttled(const HttpReply& reply) {
  const auto says = [&](std::string_view words) { return reply.body.find(words) != std::string::npos; };
  return reply.status == 429 && !says("\"DisruptionBudget\"") && !says("disruption budget");
}

/// Hands over each item as it is parsed, since metrics.k8s.io ignores `limit`. Returns the rest of the list.
json take_items(const ApiReply& reply, const std::function<void(json&)>& item) {
  if (!reply.ok()) return reply.json();
  bool in_items = false;
  const auto take = [&](int depth, json::parse_event_t event, json& value) {
    if (depth == 1 && event == json::parse_event_t::key) in_items = value == "items";
    if (!in_items || depth != 2 || event != json::parse_event_t::object_end) return true;
    item(value);
    return false;
  };
  json rest = json::parse(reply.body, take, false);
  if (!rest.contains("items") || !rest["items"].empty())
    throw ApiError(502, reply.request + ": the reply is not a list in JSON");
  return rest;
}

}  // namespace

KubeClient::Parts::Parts(const Connection& connection)
    : access(find_cluster_access(connection)), http(access.endpoint), credentials(access) {
  if (access.token.given() || access.certificate.given() || access.plugin) http.require_private();
}

ApiReply KubeClient::Parts::send(HttpRequest request) {
  if (std::ranges::none_of(request.headers, [](const auto& header) { return header.first == "Accept"; }))
    request.headers.emplace_back("Accept", "application/json, */*");
  request.headers.insert(request.headers.end(), access.impersonation.begin(), access.impersonation.end());
  request.identity = credentials.current(request.stop);
  const auto ask = [&] {
    return request.once ? http.send(request) : http.send_patiently(request, is_throttled);
  };
  HttpReply reply = ask();
  if (reply.status == 401) {
    HttpIdentity fresh = credentials.renewed(request.identity, request.stop);
    if (fresh != request.identity) {
      request.identity = std::move(fresh);
      reply = ask();
    }
  }
  return {reply.status, std::move(reply.body),
          request.method + " " + request.path.substr(0, request.path.find('?'))};
}

ApiReply KubeClient::Parts::page(HttpRequest request, const std::string& next) {
  request.path = with_parameter(request.path, "limit=500");
  // The server gives a request a minute, and sends nothing until it has the whole page.
  request.patience = 70s;
  if (next.empty()) return send(request);
  request.path += "&continue=" + url_escaped(next);
  // A hiccup should not cost the pages that came before it.
  for (int tries = 1; tries < most_page_tries; ++tries) {
    try {
      if (ApiReply reply = send(request); reply.status < 500) return reply;
    } catch (const ApiError&) {
      if (request.stop.stop_requested()) throw;
    }
    pause_for(100ms * (1 << tries), request.stop);
  }
  return send(request);
}

std::string KubeClient::Parts::page_through(const HttpRequest& request,
                                            const std::function<PageEnd(ApiReply&)>& take,
                                            const std::function<void()>& restart) {
  std::string next;
  for (int listings = 1;;) {
    ApiReply reply = page(request, next);
    if (reply.status == 410 && !next.empty() && listings++ < most_listings) {
      if (restart) restart();
      next.clear();
      continue;
    }
    const PageEnd end = take(reply);
    if (end.next.empty()) return end.version;
    if (end.next == next) throw ApiError(502, reply.request + ": the server repeats a page");
    next = end.next;
  }
}

std::string KubeClient::Parts::list(const std::string& path, const std::function<void(json&)>& item,
                                    const std::function<void()>& restart, const std::stop_token& stop) {
  const auto take = [&](const ApiReply& reply) {
    const json rest = take_items(reply, item);
    return PageEnd{metadata_text(rest, "continue"), metadata_text(rest, "resourceVersion")};
  };
  return page_through({.path = path, .stop = stop}, take, restart);
}

std::string KubeClient::Parts::list_versions(const std::string& path,
                                             const std::function<void(std::string, std::string_view)>& item,
                                             const std::function<void()>& restart) {
  JsonParser parser(path);
  const auto take = [&](ApiReply& reply) {
    if (!reply.ok()) reply.json();
    try {
      const Field list = parser.parse(reply.body, "the reply");
      // An empty list of metadata has null for its items.
      if (std::ranges::count(list.members(), std::string_view("items"), &Field::key) == 0)
        list.refuse("has no items");
      for (const Field object : list["items"].items()) {
        const Field metadata = object["metadata"];
        const std::string_view space = metadata["namespace"].text();
        item(fmt::format("{}{}{}", space, space.empty() ? "" : "/", metadata["name"].text()),
             metadata["resourceVersion"].text());
      }
      return PageEnd{std::string(list["metadata"]["continue"].text()),
                     std::string(list["metadata"]["resourceVersion"].text())};
    } catch (const InputError&) {
      throw ApiError(502, reply.request + ": the reply is not a list in JSON");
    }
  };
  return page_through({.path = path, .headers = {{"Accept", metadata_only}}}, take, restart);
}

std::string with_parameter(const std::string& path, const std::string& parameter) {
  return path + (path.find('?') == std::string::npos ? "?" : "&") + parameter;
}

std::string metadata_text(const json& object, const char* name) {
  const auto metadata = object.find("metadata");
  if (metadata == object.end()) return {};
  const auto found = metadata->find(name);
  return found != metadata->end() && found->is_string() ? found->get<std::string>() : "";
}

}  // namespace stowage
