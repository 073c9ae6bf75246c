#include <algorithm>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "apps/options/service_options.hpp"
#include "apps/reports/round_report.hpp"
#include "apps/reports/service_report.hpp"
#include "apps/text/console.hpp"
#include "apps/workflows/follow_job.hpp"
#include "base/phrases.hpp"
#include "formats/plan/plan_file.hpp"
#include "live/client/members.hpp"
#include "live/client/url.hpp"

namespace stowage {
namespace {

using nlohmann::json;

Exit show(const Arguments& arguments, const json& reply, const std::string& sentence) {
  print_result(arguments.has("--json") ? reply_json(reply) : printable(sentence) + "\n");
  return Exit::done;
}

/// A cancelled job's pods may run until each agent has confirmed.
json await_agents(const ServiceClient& service, const std::string& path, json job) {
  const auto is_open = [](const json& placement) {
    return text_in(placement, "state") == "assigned" || text_in(placement, "state") == "started";
  };
  for (bool told = false; std::ranges::any_of(member(job, "placements"), is_open);
       job = service.send({.path = path})) {
    if (!std::exchange(told, true)) print_aside("Waiting for the agent to end it.\n");
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
  }
  return job;
}

Exit show_job(const Arguments& arguments, const ServiceClient& service) {
  const bool cancel = arguments.has("--cancel");
  const std::string& id = arguments.text("ID");
  if (id.empty()) throw InputError({.field = "ID"}, "is empty");
  json job = service.send({.method = cancel ? "DELETE" : "GET", .path = "/v1/jobs/" + url_escaped(id)});
  if (arguments.has("--follow")) job = follow_job(service, job);
  if (arguments.has("--follow") && cancel) job = await_agents(service, "/v1/jobs/" + url_escaped(id), job);
  print_result(arguments.has("--json") ? reply_json(job) : jobs_text(json::array({job})));
  const bool as_wished = text_in(job, "state") == (cancel ? "cancelled" : "succeeded");
  return !arguments.has("--follow") || as_wished ? Exit::done : Exit::negative_verdict;
}

Exit decide(const Arguments& arguments, const ServiceClient& service, const std::string& verb) {
  const std::string& id = arguments.text("--" + verb);
  const std::string path = "/v1/plans/" + url_escaped(id);
  const json before = service.send({.path = path});
  // A service of release 0.1 counts no revisions.
  const json& revision = member(before, "revision");
  const json plan = service.send(
      {.method = "POST",
       .path = fmt::format("{}/{}{}", path, verb, revision.is_null() ? "" : "?revision=" + revision.dump())});
  if (verb == "reject" && text_in(before, "state") == "approved")
    print_warning(fmt::format("plan {} had been approved, and this rejection takes that back", id));
  if (verb == "approve" && text_in(before, "state") == "waiting" && !member(before, "changed").is_null())
    print_warning(
        fmt::format("an approval of plan {} had been withdrawn; --withdraw takes this one back", id));
  return show(arguments, plan,
              fmt::format("Plan {} for {} is {}.", id, text_in(plan, "cluster"), text_in(plan, "state")));
}

Exit show_plan(const Arguments& arguments, const ServiceClient& service) {
  const json reply = service.send({.path = "/v1/plans/" + url_escaped(arguments.text("--plan"))});
  print_result(arguments.has("--json")
                   ? reply_json(reply)
                   : plan_json(parse_plan(member(reply, "plan").dump(), "the service's plan")));
  return Exit::done;
}

Exit upload_plan(const Arguments& arguments, const ServiceClient& service) {
  const std::string& text = arguments.text("--upload-plan");
  const std::size_t sign = text.find('=');
  if (sign == 0 || sign == std::string::npos || sign + 1 == text.size())
    throw InputError({.field = "--upload-plan"}, text, "is not CLUSTER=PLAN");
  const std::string cluster = text.substr(0, sign);
  const json clusters = member(service.send({.path = "/v1/clusters"}), "clusters");
  std::vector<std::string_view> known;
  for (const json& each : clusters) known.emplace_back(each.at("name").get_ref<const std::string&>());
  if (!known.empty() && std::ranges::count(known, cluster) == 0)
    print_warning(fmt::format("no cluster named {} has reported; {}", cluster, suggest(cluster, known)));
  const json reply = service.send({.method = "PUT",
                                   .path = fmt::format("/v1/clusters/{}/plan", url_escaped(cluster)),
                                   .body = plan_json(read_plan(text.substr(sign + 1)))});
  return show(arguments, reply, fmt::format("The plan now guides placement in {}.", cluster));
}

json every_page_of(const ServiceClient& service, const std::string& name, const std::string& filter = "") {
  json items = json::array();
  for (std::string after;;) {
    const json page =
        member(service.send({.path = fmt::format("/v1/{}?limit=1000{}{}", name, filter, after)}), name);
    if (page.empty()) return items;
    items.insert(items.end(), page.begin(), page.end());
    after = "&after=" + url_escaped(shown_member(items.back(), "id"));
  }
}

Exit pause_or_resume_loop(const Arguments& arguments, const ServiceClient& service, const std::string& verb) {
  const std::string& cluster = arguments.text("--" + verb);
  const json loop =
      service.send({.method = "POST", .path = fmt::format("/v1/loops/{}/{}", url_escaped(cluster), verb)});
  return show(arguments, loop, fmt::format("The loop of {} is {}d.", cluster, verb));
}

Exit show_rounds(const Arguments& arguments, const ServiceClient& service) {
  const bool whole = arguments.has("--json");
  json rounds = json::array();
  for (std::string before; rounds.empty() || whole;) {
    const json page = member(
        service.send({.path = fmt::format("/v1/rounds?limit={}{}", whole ? 1000 : 30, before)}), "rounds");
    if (page.empty()) break;
    rounds.insert(rounds.end(), page.begin(), page.end());
    before = "&before=" + url_escaped(shown_member(rounds.back(), "id"));
  }
  print_result(whole ? reply_json({{"rounds", rounds}}) : rounds_text(rounds));
  return Exit::done;
}

/// A service of release 0.1 has none.
json loops_of(const ServiceClient& service) {
  try {
    return member(service.send({.path = "/v1/loops"}), "loops");
  } catch (const ApiError& error) {
    if (error.status() != 404) throw;
    return json::array();
  }
}

Exit show_overview(const Arguments& arguments, const ServiceClient& service) {
  const json overview = {{"clusters", member(service.send({.path = "/v1/clusters"}), "clusters")},
                         {"jobs", every_page_of(service, "jobs")},
                         {"plans", every_page_of(service, "plans", "&state=waiting")},
                         {"loops", loops_of(service)}};
  print_result(arguments.has("--json") ? reply_json(overview) : service_text(overview));
  return Exit::done;
}

Exit run_status(const Arguments& arguments) {
  for (const char* flag : {"--follow", "--cancel"}) {
    if (arguments.has(flag) && !arguments.has("ID")) throw InputError({.field = flag}, "needs a job's ID");
  }
  const ServiceClient service(service_access_of(arguments));
  if (arguments.has("ID")) return show_job(arguments, service);
  if (arguments.has("--plan")) return show_plan(arguments, service);
  if (arguments.has("--approve")) return decide(arguments, service, "approve");
  if (arguments.has("--reject")) return decide(arguments, service, "reject");
  if (arguments.has("--withdraw")) return decide(arguments, service, "withdraw");
  if (arguments.has("--upload-plan")) return upload_plan(arguments, service);
  if (arguments.has("--rounds")) return show_rounds(arguments, service);
  if (arguments.has("--pause")) return pause_or_resume_loop(arguments, service, "pause");
  if (arguments.has("--resume")) return pause_or_resume_loop(arguments, service, "resume");
  return show_overview(arguments, service);
}

}  // namespace

Command status_command() {
  return {
      .name = "status",
      .summary = "Show the service's clusters, jobs and waiting plans, or act on one",
      .options = with_service_options(
          {{"ID", "", "A job to show"},
           {"--follow", "", "Wait for the job to end, and exit with 1 unless it succeeds"},
           {"--cancel", "", "Cancel the job"},
           {"--plan", "PLAN_ID", "Print a plan that the service has proposed"},
           {"--approve", "PLAN_ID", "Let the cluster's agent carry out a waiting plan"},
           {"--reject", "PLAN_ID", "Drop a plan that has not been started"},
           {"--withdraw", "PLAN_ID", "Take an approval back, so that the plan waits again"},
           {"--upload-plan", "CLUSTER=PLAN", "Have a chosen plan guide placement in a cluster"},
           {"--rounds", "", "Show the latest rounds, with the saving that each promised and the one seen"},
           {"--pause", "CLUSTER", "Pause a cluster's loop"},
           {"--resume", "CLUSTER", "Let it go on after a pause, or after it has stopped itself"},
           json_option}),
      .exclusive = {{"ID", "--plan", "--approve", "--reject", "--withdraw", "--upload-plan", "--rounds",
                     "--pause", "--resume"}},
      .run = run_status};
}

}  // namespace stowage
