#include "apps/page/console.hpp"

#include <memory>

#include "apps/page/assets.hpp"
#include "apps/page/html.hpp"
#include "apps/text/json.hpp"
#include "service/refusal.hpp"

namespace stowage {
namespace {

using service::Audience;
using service::Refusal;
using service::Request;
using service::Response;
using Runs = std::map<std::string, ReportData>;

Response console_page(bool needs_token, ConsoleParts parts) {
  const std::string data =
      Json::object({{"needs_token", needs_token}, {"has_fleet", parts.fleet}, {"has_loops", parts.loops}})
          .text();
  // Another site must not frame the buttons that approve plans, and only a header can forbid that.
  return {.body = page_html(assets::console_script, data, PageReach::own_server),
          .type = "text/html; charset=utf-8",
          .headers = {{"Content-Security-Policy", "frame-ancestors 'none'"}}};
}

Response run_names(const Runs& runs) {
  return {.body =
              Json::object({{"runs", Json::list(runs, [](const auto& run) { return run.first; })}}).text()};
}

Response run_named(const Runs& runs, const std::string& name) {
  const auto found = runs.find(name);
  if (found == runs.end()) throw Refusal(Refusal::not_found, "no run has that name");
  return {.body = found->second.json, .headers = {{"Cache-Control", "no-store"}}};
}

}  // namespace

std::vector<service::Route> console_routes(Runs runs, bool needs_token, ConsoleParts parts) {
  const auto shared = std::make_shared<const Runs>(std::move(runs));
  return {
      {"GET", "/", Audience::anyone,
       [page = console_page(needs_token, parts)](const Request&) { return page; }},
      {"GET", "/console/runs", Audience::clients, [shared](const Request&) { return run_names(*shared); }},
      {"GET", "/console/runs/{name}", Audience::clients,
       [shared](const Request& request) { return run_named(*shared, request.captures.at(0)); }}};
}

}  // namespace stowage
