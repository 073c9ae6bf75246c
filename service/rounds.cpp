#include "service/rounds.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "service/loop/stored_forms.hpp"
#include "service/obsolete_plans.hpp"

namespace stowage::service {
namespace {

constexpr std::size_t most_warnings_remembered = 1000;

/// An agent takes its snapshot a while before the service has it.
constexpr Seconds age_of_a_report{5};

}  // namespace

ClusterRounds::ClusterRounds(Service& service, std::string cluster, Service::Log warn)
    : service_(service),
      cluster_(std::move(cluster)),
      warn_(std::move(warn)),
      consolidator_(service.policy().loop.value(), parse_sightings(service.call([&](Engine& engine, Time) {
                      return engine.loops.sightings_of(cluster_);
                    }))) {}

void ClusterRounds::warn_once(const std::string& warning) {
  if (warned_.size() > most_warnings_remembered) warned_.clear();
  if (warned_.insert(warning).second) warn_(warning);
}

std::optional<ClusterRounds::Result> ClusterRounds::run(Snapshot snapshot, const Settings& settings,
                                                        Situation situation, Time begun) {
  std::optional<RoundRecord> open = service_.call([&](Engine& engine, Time now) {
    situation.ledger = engine.loops.ledger_of(cluster_);
    situation.now = now;
    return engine.loops.open_round(cluster_);
  });
  if (open && open->state == RoundState::applying) return std::nullopt;
  if (open && std::ranges::count(drop_obsolete_plans(service_, cluster_, snapshot), open->proposal) > 0)
    open.reset();
  situation.only_duties |= open.has_value();
  PodsOnFatalNodes stricken = pods_on_fatal_nodes(snapshot, settings);
  RoundDecision decision = consolidator_.decide(std::move(snapshot), settings, situation);
  if (situation.stop != nullptr && *situation.stop) return std::nullopt;
  for (const std::string& warning : decision.warnings) warn_once(warning);
  for (const std::string& warning : decision.rivals) warn_once(warning);
  decision.round.took = service_.now() - begun;
  Result result{.reopen = decision.reopen};
  RoundReport report(cluster_, std::move(decision), consolidator_.sightings(), std::move(stricken));
  result.round =
      service_.call([&](Engine& engine, Time now) { return engine.loops.record(std::move(report), now); });
  return result;
}

FleetRounds::FleetRounds(Service& service, Service::Log log)
    : service_(service), log_(std::move(log)), thread_([this] { run(); }) {}

FleetRounds::~FleetRounds() {
  service_.wake_all();
  thread_.join();
}

void FleetRounds::run_round(const ClusterInput& input, bool has_provider) {
  const auto warn = [this, name = input.name](std::string_view text) {
    log_(fmt::format("{}: {}", name, text));
  };
  ClusterRounds& rounds = clusters_.try_emplace(input.name, service_, input.name, warn).first->second;
  try {
    const Time begun = service_.now();
    Snapshot snapshot = input.snapshot;
    std::vector<std::string> warnings;
    if (service_.policy().price) service_.policy().price(input.settings, snapshot, warnings);
    for (const std::string& warning : warnings) rounds.warn_once(warning);
    rounds.run(std::move(snapshot), input.settings,
               {.has_provider = has_provider, .looks_again = false, .stop = &service_.is_ending()}, begun);
  } catch (const std::exception& error) {
    rounds.warn_once(fmt::format("no round: {}", error.what()));
  }
}

void FleetRounds::run() {
  while (service_.pause(service_.policy().loop.value().interval)) {
    try {
      for (const auto& fresh :
           service_.call([](Engine& engine, Time now) { return engine.clusters.fresh_inputs(now); })) {
        const std::string& name = fresh->name;
        // An earlier cluster's search may have taken minutes.
        const auto [input, has_provider] = service_.call([&](Engine& engine, Time now) {
          const bool is_current =
              !engine.clusters.is_stale(name, now) &&
              engine.clusters.has_reported_since(name, engine.loops.ledger_of(name).ended + age_of_a_report);
          return std::pair(is_current ? engine.clusters.input_of(name) : nullptr,
                           engine.clusters.has_provider(name));
        });
        if (input && !service_.is_ending()) run_round(*input, has_provider);
      }
    } catch (const std::exception& error) {
      log_(fmt::format("no rounds this time: {}", error.what()));
    }
  }
}

}  // namespace stowage::service
