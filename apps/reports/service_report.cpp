#include "apps/reports/service_report.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "apps/reports/round_report.hpp"
#include "apps/text/page.hpp"
#include "apps/text/wording.hpp"
#include "base/phrases.hpp"
#include "live/client/members.hpp"
#include "service/client/service_client.hpp"

namespace stowage {
namespace {

using nlohmann::json;

constexpr std::size_t most_jobs_shown = 30;

std::string places_of(const json& job) {
  std::vector<std::string> places;
  for (const json& placement : member(job, "placements")) {
    std::vector<std::string> nodes;
    for (const json& node : member(placement, "nodes")) {
      if (node.is_string() && std::ranges::count(nodes, node.get<std::string>()) == 0) nodes.push_back(node);
    }
    places.push_back(text_in(placement, "cluster") + (nodes.empty() ? "" : ": " + some_of(nodes)));
  }
  return fmt::to_string(fmt::join(places, "; "));
}

std::vector<std::string> job_header() { return {"Job", "Name", "State", "Replicas", "Exit", "Where"}; }

std::vector<std::string> job_row(const json& job) {
  return {shown_member(job, "id"),       text_in(job, "name"),           text_in(job, "state"),
          shown_member(job, "replicas"), shown_member(job, "exit_code"), places_of(job)};
}

void add_clusters(const json& clusters, Page& page) {
  if (clusters.empty()) return page.section("No cluster has reported.");
  Rows rows = {{"Cluster", "State", "Nodes", "Load", "Unfinished"}};
  for (const json& cluster : clusters) {
    const json& load = member(cluster, "load");
    const std::string unavailable = text_in(cluster, "unavailable");
    rows.push_back({text_in(cluster, "name"), unavailable.empty() ? text_in(cluster, "grade") : unavailable,
                    shown_member(cluster, "nodes"), load.is_number() ? percent(load.get<double>()) : "",
                    shown_member(cluster, "unfinished")});
  }
  page.gap();
  page.table("llrrr", rows);
}

void add_jobs(const json& jobs, Page& page) {
  if (jobs.empty()) return page.section("There are no jobs.");
  std::map<std::string, int> counts;
  Rows rows;
  for (const json& job : jobs) ++counts[text_in(job, "state")];
  for (const bool ended : {false, true}) {
    for (auto job = jobs.rbegin(); job != jobs.rend(); ++job) {
      if (has_ended(*job) == ended) rows.push_back(job_row(*job));
    }
  }
  std::string tally;
  for (const auto& [state, count] : counts)
    tally += fmt::format("{} {} {}", tally.empty() ? "" : ",", count, state);
  page.section("Jobs:" + tally + ".");
  page.excerpt("rllrrl", job_header(), std::move(rows), most_jobs_shown);
}

void add_plans(const json& plans, Page& page) {
  if (plans.empty()) return page.section("No plan waits for approval.");
  Rows rows = {{"Plan", "Cluster", "Kind", "Moves", "Expires"}};
  for (const json& plan : plans) {
    rows.push_back({shown_member(plan, "id"), text_in(plan, "cluster"), text_in(plan, "kind"),
                    shown_member(plan, "moves"), shown_member(plan, "expires")});
  }
  page.section("These wait for `stowage status --approve PLAN`:");
  page.table("rllrl", rows);
}

}  // namespace

std::string jobs_text(const json& jobs) {
  Rows rows = {job_header()};
  for (const json& job : jobs) rows.push_back(job_row(job));
  Page page;
  page.table("rllrrl", rows);
  for (const json& job : jobs) {
    if (!member(job, "reasons").empty()) page.gap();
    for (const json& reason : member(job, "reasons")) {
      if (reason.is_string())
        page.line(fmt::format("{}: {}", text_in(job, "name"), reason.get<std::string>()));
    }
  }
  return page.text();
}

std::string service_text(const json& overview) {
  Page page;
  // `operate` has a loop, and neither clusters that report nor jobs.
  if (member(overview, "loops").empty() || !member(overview, "clusters").empty()) {
    add_clusters(member(overview, "clusters"), page);
    add_jobs(member(overview, "jobs"), page);
  }
  add_loops(member(overview, "loops"), page);
  add_plans(member(overview, "plans"), page);
  return page.text();
}

std::string reply_json(const json& reply) { return reply.dump(2, ' ', true) + "\n"; }

}  // namespace stowage
