#include "service/api/routes.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "formats/plan/plan_file.hpp"
#include "service/api/documents.hpp"
#include "service/api/metrics.hpp"
#include "service/obsolete_plans.hpp"
#include "service/refusal.hpp"

namespace stowage::service {
namespace {

constexpr Seconds poll_interval{0.05};
constexpr int usual_page = 100;

template <typename Number>
Number number_of(const std::string& text, const char* field) {
  const auto number = parse_number<Number>(text);
  if (!number || !(*number >= 0)) throw InputError({.field = field}, text, "is not a number from 0 up");
  return *number;
}

Id id_in(const Request& request) { return number_of<Id>(request.captures.back(), "id"); }

/// Empty when it is absent.
std::string parameter(const Request& request, const char* name) {
  if (request.query.count(name) > 1) throw InputError({.field = name}, "is given twice");
  const auto found = request.query.find(name);
  return found == request.query.end() ? "" : found->second;
}

template <typename Number>
Number number_in(const Request& request, const char* name, Number otherwise) {
  const std::string text = parameter(request, name);
  return text.empty() ? otherwise : number_of<Number>(text, name);
}

bool flag_in(const Request& request, const char* name) {
  const std::string text = parameter(request, name);
  if (!among(text, {"", "true", "false"}))
    throw InputError({.field = name}, text, "is neither true nor false");
  return text == "true";
}

int position_of(const std::string& text, const char* name, std::span<const std::string_view> states) {
  const auto found = std::ranges::find(states, text);
  if (found == states.end())
    throw InputError({.field = name}, text, "is not a state; " + suggest(text, states));
  return static_cast<int>(found - states.begin());
}

template <typename State>
std::optional<State> state_in(const Request& request, const char* name,
                              std::span<const std::string_view> states) {
  const std::string text = parameter(request, name);
  if (text.empty()) return std::nullopt;
  return static_cast<State>(position_of(text, name, states));
}

/// All of them when the query names none.
std::vector<int> states_in(const Request& request, std::span<const std::string_view> states) {
  std::set<int> named;
  for (const auto& [name, text] : request.query) {
    if (name == "state") named.insert(position_of(text, "state", states));
  }
  std::vector<int> chosen;
  for (int state = 0; state < std::ssize(states); ++state) {
    if (named.empty() || named.contains(state)) chosen.push_back(state);
  }
  return chosen;
}

Labels labels_in(const Request& request) {
  Labels labels;
  for (const auto& [name, text] : request.query) {
    if (name != "label") continue;
    const std::size_t sign = text.find('=');
    if (sign == 0 || sign == std::string::npos || printable(text) != text)
      throw InputError({.field = name}, text, "is not KEY=VALUE");
    labels[text.substr(0, sign)] = text.substr(sign + 1);
  }
  return labels;
}

class Api {
 public:
  Api(Service& service, const ApiLimits& limits) : service_(service), limits_(limits) {}

  Response submit(const Request& request) {
    const std::string key = request.header("idempotency-key");
    if (key.size() > limits_.key)
      throw InputError({.field = "Idempotency-Key"},
                       fmt::format("is over the limit of {} bytes", limits_.key));
    Job job = read_submitted(request.body);
    const auto [view, is_new] = service_.call([&](Engine& engine, Time now) {
      const Jobs::Accepted accepted = engine.jobs.submit(std::move(job), request.body, key, now);
      return std::pair(engine.jobs.view(accepted.id), accepted.is_new);
    });
    return {.status = is_new ? 201 : 200,
            .body = document_of(view),
            .headers = {{"Location", fmt::format("/v1/jobs/{}", view.job.id)}}};
  }

  Response list_jobs(const Request& request) {
    const auto state = state_in<JobState>(request, "state", job_states);
    const Store::Page page = page_in(request);
    return {200, list_document("jobs", service_.call([&](Engine& engine, Time) {
              return engine.jobs.views(state, page);
            }))};
  }

  Response find_jobs(const Request& request) {
    const Store::Search search = search_in(request, job_states);
    return {200, list_document(
                     "jobs", service_.call([&](Engine& engine, Time) { return engine.jobs.views(search); }))};
  }

  Response get_request(const Request& request) {
    const Id id = id_in(request);
    return {200, document_of(read_submitted(service_.call([&](Engine& engine, Time) {
              return engine.store.body_of(engine.jobs.view(id).job.id);
            })))};
  }

  Response get_job(const Request& request) {
    const Id id = id_in(request);
    const Time deadline = service_.now() + std::min(Seconds(number_in(request, "wait", 0.0)), limits_.wait);
    const auto unless = state_in<JobState>(request, "unless", job_states);
    const auto look = [&] {
      return service_.call([&](Engine& engine, Time) { return engine.jobs.view(id); });
    };
    const std::unique_ptr<std::atomic<int>, void (*)(std::atomic<int>*)> seat(&waiters_,
                                                                              [](auto* count) { --*count; });
    const bool may_wait = ++waiters_ <= limits_.waiters;
    JobView view = look();
    while (may_wait && !is_finished(view.job.state) && view.job.state == unless.value_or(view.job.state) &&
           service_.now() < deadline && service_.pause(poll_interval))
      view = look();
    return {200, document_of(view)};
  }

  Response cancel(const Request& request) {
    const Id id = id_in(request);
    return {200, document_of(service_.call([&](Engine& engine, Time) {
              engine.jobs.cancel(id);
              return engine.jobs.view(id);
            }))};
  }

  Response list_clusters(const Request& /*request*/) {
    const auto views = service_.call([](Engine& engine, Time now) { return engine.clusters.views(now); });
    return {200, list_document("clusters", views, service_.now())};
  }

  Response put_state(const Request& request) {
    const std::string& name = request.captures[0];
    const auto guide = service_.call([&](Engine& engine, Time) { return engine.clusters.guide_of(name); });
    ClusterReport report = read_report(name, request.body, limits_.unpacked_snapshot, labels_in(request),
                                       guide, service_.policy());
    report.has_provider = flag_in(request, "provider");
    const auto input = report.input;
    service_.run([&](Engine& engine, Time now) { engine.clusters.report(std::move(report), now); });
    drop_obsolete_plans(service_, name, input->snapshot);
    return {200, "{}"};
  }

  Response get_queues(const Request& request) {
    const auto input =
        service_.call([&](Engine& engine, Time) { return engine.clusters.input_of(request.captures[0]); });
    return {200, document_of(queue_standings(input->snapshot, input->settings))};
  }

  Response set_guide(const Request& request) {
    std::optional<Plan> guide;
    if (request.method == "PUT") guide = parse_plan(request.body, "the plan");
    service_.run([&](Engine& engine, Time) { engine.clusters.set_guide(request.captures[0], guide); });
    return {200, "{}"};
  }

  Response list_work(const Request& request) {
    std::vector<WorkView> views;
    service_.run([&](Engine& engine, Time) {
      for (WorkRecord& work : engine.store.unfinished_work(request.captures[0])) {
        std::vector<PartRecord> parts = engine.store.parts_of_work(work.id);
        std::optional<RoundRecord> round = engine.store.round_of_plan(work.proposal);
        views.push_back({std::move(work), std::move(parts), std::move(round)});
      }
    });
    return {200, list_document("work", views)};
  }

  Response report_work(const Request& request) {
    const Id id = id_in(request);
    const Outcome outcome = read_outcome(request.body);
    return {200, document_of(service_.call([&](Engine& engine, Time now) {
              return WorkView{engine.report_work(request.captures[0], id, outcome, now),
                              engine.store.parts_of_work(id)};
            }))};
  }

  Response list_plans(const Request& request) {
    const auto state = state_in<PlanState>(request, "state", plan_states);
    const Store::Page page = page_in(request);
    return {200, list_document("plans", service_.call([&](Engine& engine, Time) {
              return engine.store.plans(state, page);
            }))};
  }

  Response get_plan(const Request& request) {
    const Id id = id_in(request);
    return {200, document_of(service_.call([&](Engine& engine, Time) { return engine.proposals.get(id); }))};
  }

  Response find_plans(const Request& request) {
    const Store::Search search = search_in(request, plan_states);
    return {200, list_document("plans", service_.call([&](Engine& engine, Time) {
              return engine.store.find_plans(search);
            }))};
  }

  template <auto Verb>
  Response decide(const Request& request) {
    const Id id = id_in(request);
    const int revision = number_in(request, "revision", -1);
    const Proposals::Seen seen = revision < 0 ? std::nullopt : Proposals::Seen(revision);
    return {200, document_of(service_.call(
                     [&](Engine& engine, Time now) { return (engine.proposals.*Verb)(id, now, seen); }))};
  }

  Response list_loops(const Request& /*request*/) {
    const auto views = service_.call([](Engine& engine, Time) { return engine.loops.views(); });
    return {200, list_document("loops", views, service_.now())};
  }

  Response pause_or_resume(const Request& request) {
    const std::string& name = request.captures[0];
    const LoopView view = service_.call([&](Engine& engine, Time now) {
      // A name with a slip in it must not pass for a pause.
      if (!engine.clusters.has_reported_since(name, {})) engine.loops.view(name);
      request.path.ends_with("/pause") ? engine.loops.pause(name, now) : engine.loops.resume(name, now);
      return engine.loops.view(name);
    });
    return {200, document_of(view, service_.now())};
  }

  Response list_rounds(const Request& request) {
    const Store::RoundQuery query{parameter(request, "cluster"), flag_in(request, "with_plan"),
                                  number_in<Id>(request, "before", 0), page_in(request).limit};
    return {200, list_document("rounds", service_.call([&](Engine& engine, Time) {
              return engine.store.rounds(query);
            }))};
  }

  /// It goes through the engine, so that no answer comes from a service that hangs.
  Response session(const Request& request) {
    return {200,
            session_document(request.is_from_operator, service_.call([](Engine&, Time now) { return now; }))};
  }

  Response health(const Request& /*request*/) {
    return service_.is_failing() ? error_response(503, "the database is failing")
                                 : Response{200, R"({"status":"ok"})"};
  }

  Response metrics(const Request& /*request*/) {
    return {200, service_.call(metrics_of), "text/plain; version=0.0.4; charset=utf-8"};
  }

 private:
  Store::Page page_in(const Request& request) const {
    const Store::Page page{number_in<Id>(request, "after", 0),
                           number_in<std::int64_t>(request, "limit", usual_page)};
    if (page.limit > limits_.page)
      throw InputError({.field = "limit"}, parameter(request, "limit"),
                       fmt::format("is over {}", limits_.page));
    return page;
  }

  Store::Search search_in(const Request& request, std::span<const std::string_view> states) const {
    return {states_in(request, states), parameter(request, "text"), number_in<Id>(request, "before", 0),
            page_in(request).limit};
  }

  Service& service_;
  ApiLimits limits_;
  std::atomic<int> waiters_ = 0;
};

}  // namespace

std::vector<Route> api_routes(Service& service, const ApiLimits& limits) {
  const auto to = [api = std::make_shared<Api>(service, limits)](Response (Api::*answer)(const Request&)) {
    return [api, answer](const Request& request) { return (*api.*answer)(request); };
  };
  constexpr std::size_t ignored_body = 1024;
  using enum Audience;
  return {{"POST", "/v1/jobs", clients, to(&Api::submit), {}, limits.job},
          {"GET", "/v1/jobs", clients, to(&Api::list_jobs), {"state", "after", "limit"}},
          {"GET", "/v1/jobs/{id}", clients, to(&Api::get_job), {"wait", "unless"}},
          {"DELETE", "/v1/jobs/{id}", clients, to(&Api::cancel)},
          {"GET", "/v1/jobs/{id}/request", clients, to(&Api::get_request)},
          {"GET", "/v1/latest/jobs", clients, to(&Api::find_jobs), {"state", "text", "before", "limit"}},
          {"GET", "/v1/clusters", clients, to(&Api::list_clusters)},
          {"PUT",
           "/v1/clusters/{name}/state",
           own_agent,
           to(&Api::put_state),
           {"label", "provider"},
           limits.snapshot},
          {"GET", "/v1/clusters/{name}/queues", clients, to(&Api::get_queues)},
          {"PUT", "/v1/clusters/{name}/plan", operators, to(&Api::set_guide), {}, limits.plan},
          {"DELETE", "/v1/clusters/{name}/plan", operators, to(&Api::set_guide)},
          {"GET", "/v1/clusters/{name}/work", own_agent, to(&Api::list_work)},
          {"POST", "/v1/clusters/{name}/work/{id}", own_agent, to(&Api::report_work), {}, limits.outcome},
          {"GET", "/v1/plans", clients, to(&Api::list_plans), {"state", "after", "limit"}},
          {"GET", "/v1/plans/{id}", clients, to(&Api::get_plan)},
          {"POST",
           "/v1/plans/{id}/approve",
           operators,
           to(&Api::decide<&Proposals::approve>),
           {"revision"},
           ignored_body},
          {"POST",
           "/v1/plans/{id}/reject",
           operators,
           to(&Api::decide<&Proposals::reject>),
           {"revision"},
           ignored_body},
          {"POST",
           "/v1/plans/{id}/withdraw",
           operators,
           to(&Api::decide<&Proposals::withdraw>),
           {"revision"},
           ignored_body},
          {"GET", "/v1/latest/plans", clients, to(&Api::find_plans), {"state", "before", "limit"}},
          {"GET", "/v1/loops", clients, to(&Api::list_loops)},
          {"POST", "/v1/loops/{name}/pause", operators, to(&Api::pause_or_resume), {}, ignored_body},
          {"POST", "/v1/loops/{name}/resume", operators, to(&Api::pause_or_resume), {}, ignored_body},
          {"GET", "/v1/rounds", clients, to(&Api::list_rounds), {"cluster", "with_plan", "before", "limit"}},
          {"GET", "/v1/session", clients, to(&Api::session)},
          {"GET", "/healthz", anyone, to(&Api::health)},
          {"GET", "/metrics", clients, to(&Api::metrics)}};
}

}  // namespace stowage::service
