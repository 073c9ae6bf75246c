#include "service/operate/term.hpp"

#include <algorithm>
#include <utility>

#include "live/apply/abort.hpp"
#include "live/apply/cordons.hpp"
#include "service/agent/events.hpp"
#include "service/api/routes.hpp"

namespace stowage::service {
namespace {

using namespace std::chrono_literals;

/// Between two looks for duties. On a large cluster it is longer, so that they take a tenth of the time.
constexpr Seconds between_looks{15};

}  // namespace

Term::Term(Service& service, const OperateOptions& options, const KubeClient& client, const Lease* lease)
    : service_(service),
      options_(options),
      client_(client),
      lease_(lease),
      cache_(options.apply.connection, ClusterCache::Use::states),
      cluster_(options, cache_, [this](std::string_view text) { warn_once(std::string(text)); }),
      router_(api_routes(service), Access()),
      own_service_([this](const HttpRequest& request) { return ask_service(request); }),
      agent_{.cluster = options.cluster, .tells_of_work = false, .apply = options.apply} {
  agent_.apply.stop = &must_halt_;
  agent_.apply.enrich = [this](Snapshot& snapshot) {
    cluster_.enrich(snapshot);
    heed_lost_nodes(snapshot);
  };
  if (lease_ != nullptr) {
    succession_.emplace(service, client, options.cluster, options.apply.space,
                        [this](std::string_view text) { warn_once(std::string(text)); });
    worker_.emplace(own_service_, agent_, cache_);
  }
  rounds_.emplace(service, options.cluster,
                  [&options](std::string_view text) { options.apply.warn(std::string(text)); });
  heed_annotations();
  if (const std::optional<RoundRecord> earlier = latest_round()) told_ = {earlier->id, earlier->state};
  if (lease_ != nullptr) take_over();
  // Apart from the watcher, which may wait long for the API server.
  relay_ = std::jthread([this](const std::stop_token& stop) {
    do {
      if (*options_.apply.stop || (lease_ != nullptr && lease_->lost())) is_over_ = true;
      must_halt_ = is_over_ || is_paused_ || has_lost_a_node_;
    } while (pause_for(50ms, stop));
  });
  watcher_ = std::jthread([this](const std::stop_token& stop) { keep_watch(stop); });
}

void Term::warn_once(const std::string& warning) { rounds_.value().warn_once(warning); }

/// The next leader must know that a plan has been begun before its first step is taken.
HttpReply Term::ask_service(const HttpRequest& request) {
  const Response response = router_.answer({request.method, request.path, {}, {{"host", "localhost"}}},
                                           [&](std::size_t) { return request.body; });
  if (request.method == "POST") succession_.value().save();
  return {response.status, response.body};
}

/// An apply is carried on only from our own database, which has its plan.
void Term::take_over() {
  const auto [plan_id, can_carry_on] = service_.call([&](Engine& engine, Time) {
    const std::optional<RoundRecord> open = engine.loops.open_round(options_.cluster);
    const std::vector<WorkRecord> work = engine.store.unfinished_work(options_.cluster);
    const bool is_ours = open && open->proposal != 0 && (open->state == RoundState::waiting || !work.empty());
    return std::pair(engine.loops.ledger_of(options_.cluster).applying, is_ours);
  });
  if (!can_carry_on || is_paused_) {
    if (!plan_id.empty()) {
      options_.apply.report_progress("Clearing up after an apply that was cut off");
      abort_plan(options_.apply, plan_id);
    }
    service_.run([&](Engine& engine, Time now) { engine.loops.abandon(options_.cluster, now); });
  }
  succession_.value().save();
}

void Term::heed_annotations() {
  const std::scoped_lock lock(annotations_mutex_);
  const Annotations found = read_annotations(client_, options_.apply.space);
  is_paused_ = service_.call([&](Engine& engine, Time now) {
    if (found != annotations_) engine.loops.annotate(options_.cluster, found.paused, found.resumed, now);
    return engine.loops.is_paused(options_.cluster);
  });
  annotations_ = found;
  if (is_paused_) must_halt_ = true;
}

/// No round runs during an apply, so one that has lost a node is wound down, to let the next round see to
/// that.
void Term::heed_lost_nodes(const Snapshot& snapshot) {
  const std::vector<std::string> fatal = Condition(snapshot, cluster_.settings()).fatal_nodes;
  if (!fatal_at_first_) fatal_at_first_ = fatal;
  if (std::ranges::includes(*fatal_at_first_, fatal) || has_lost_a_node_.exchange(true)) return;
  must_halt_ = true;
  options_.apply.report_progress("A node has turned fatal, so the apply is wound down");
}

void Term::keep_watch(const std::stop_token& stop) {
  while (pause_for(1s, stop)) {
    try {
      heed_annotations();
    } catch (const std::exception&) {
      // A round meets the same failure, and tells of it.
      continue;
    }
  }
}

void Term::look() {
  const Steady::time_point start = Steady::now();
  const Time begun = service_.now();
  const Seconds interval = service_.policy().loop.value().interval;
  const auto after = [](Seconds time) {
    return Steady::now() + std::chrono::duration_cast<Steady::duration>(time);
  };
  const bool is_round = start >= next_round_;
  next_look_ = after(std::min(interval, between_looks));
  heed_annotations();
  const Time ended =
      service_.call([&](Engine& engine, Time) { return engine.loops.ledger_of(options_.cluster).ended; });
  // A watch may not yet have told of our own last steps.
  const bool needs_proof = options_.once || (ended != last_apply_ && next_round_ != Steady::time_point());
  Snapshot snapshot =
      cluster_.look(needs_proof ? ClusterCache::Freshness::proven : ClusterCache::Freshness::watched,
                    rounds_.value().sightings().replicas);
  last_apply_ = ended;
  const auto result =
      rounds_.value().run(std::move(snapshot), cluster_.settings(),
                          {.has_provider = options_.apply.provider.kind != ProviderOptions::Kind::none,
                           .can_reopen = lease_ != nullptr,
                           .only_duties = !is_round,
                           .looks_again = !options_.once,
                           .doubt = cluster_.doubt(),
                           .stop = &is_over_},
                          begun);
  for (const std::string& node : result ? result->reopen : std::vector<std::string>())
    uncordon(PatientApi(client_, options_.apply.api_timeout, nullptr), node, "");
  // The first round is told even if it repeats the last leader's.
  if (next_round_ == Steady::time_point()) told_ = {};
  if (is_round) next_round_ = after(interval);
  if (!is_round) next_look_ = std::max(next_look_, after(10 * (Steady::now() - start)));
  next_look_ = std::min(next_look_, next_round_);
}

void Term::work() {
  if (!worker_) return;
  fatal_at_first_.reset();
  if (has_lost_a_node_.exchange(false)) must_halt_ = is_over_ || is_paused_;
  try {
    succession_.value().save();
    worker_->do_round();
    succession_.value().save();
    if (has_lost_a_node_) next_look_ = {};
  } catch (const Superseded&) {
    is_over_ = true;
    throw;
  }
}

void Term::tell() {
  const LoopView view =
      service_.call([&](Engine& engine, Time) { return engine.loops.view(options_.cluster); });
  const auto latest = view.latest ? std::pair(view.latest->id, view.latest->state) : told_;
  if (std::exchange(told_, latest) != latest && view.latest && options_.report_round)
    options_.report_round(*view.latest);
  const std::string stop = view.why_stopped();
  if (std::exchange(told_stop_, stop) == stop || stop.empty() || lease_ == nullptr) return;
  Events(client_, [this](const std::string& text) {
    warn_once(text);
  }).tell_of_stop(options_.apply.space, stop);
}

void Term::step() {
  if (lease_ != nullptr && !lease_->fresh()) throw ApiError(0, "the leader's lease could not be renewed");
  work();
  tell();
  if (is_over_ || Steady::now() < next_look_) return;
  look();
  tell();
  work();
  tell();
}

void Term::conclude() {
  const std::optional<RoundRecord> round = latest_round();
  if (!round || !round->moved || is_over_) return;
  const Snapshot snapshot =
      cluster_.look(ClusterCache::Freshness::proven, rounds_.value().sightings().replicas);
  const double price = price_of_nodes(snapshot, cluster_.settings());
  service_.run([&](Engine& engine, Time now) { engine.loops.see_price(options_.cluster, price, now); });
  succession_.value().save();
}

std::optional<RoundRecord> Term::latest_round() {
  return service_.call([&](Engine& engine, Time) { return engine.loops.view(options_.cluster).latest; });
}

}  // namespace stowage::service
