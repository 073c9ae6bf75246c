#include "sizing/container_rules.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/phrases.hpp"

namespace stowage {
namespace {

constexpr Amount mebibyte = Amount{1} << 20;
constexpr Amount core = 1000;
constexpr double growth_after_oom_kill = 1.2;
constexpr int least_hours = 24;

struct Grain {
  Amount unit;  ///< Requests are its multiples.
  Amount least_request;
  Amount least_change;
};

constexpr BySizedResource<Grain> grains = {{{5, 10, 10}, {4 * mebibyte, 32 * mebibyte, 16 * mebibyte}}};

Amount rounded_up(double amount, Amount unit) {
  return unit *
         static_cast<Amount>(std::ceil(std::min<double>(amount, max_amount) / static_cast<double>(unit)));
}

bool has_enough_history(const SizeEstimate& evidence, const SizingPolicy& policy) {
  // The first and the last sample of a week are a little less than a week apart.
  const double hours = 24 * policy.least_days - 1;
  return 24 * evidence.days >= hours && evidence.hours >= std::min<double>(least_hours, hours);
}

void advise(RequestAdvice& request, Amount amount, std::string note = "") {
  request.advised = amount;
  request.verdict = amount < request.today ? SizeVerdict::lower : SizeVerdict::raise;
  if (amount == request.today) request.verdict = SizeVerdict::close_enough;
  request.note = std::move(note);
}

void size_by_usage(RequestAdvice& request, std::size_t resource, Amount unit, int level,
                   const SizingPolicy& policy) {
  const SizeEstimate& evidence = request.evidence;
  if (evidence.hours == 0) return;
  if (!has_enough_history(evidence, policy)) {
    request.verdict = SizeVerdict::short_history;
    request.note =
        fmt::format("it has samples in {}, over {:.1f} days", counted(evidence.hours, "hour"), evidence.days);
    return;
  }
  request.wanted = rounded_up(
      std::max<double>(evidence.sizes.at(level), static_cast<double>(grains[resource].least_request)), unit);
  // A request that has proved large enough is not raised for the sake of a margin.
  const bool suffices = request.wanted > request.today && evidence.over_today <= policy.risk[resource];
  advise(request, suffices ? request.today : request.wanted);
}

void lift_to_ranges(RequestAdvice& request, const char* resource, Amount unit,
                    std::span<const SizeRange> ranges) {
  for (const SizeRange& range : ranges) {
    if (range.of_pod || !request.changes()) continue;
    auto least = static_cast<double>(amount_of(range.least, resource));
    if (const auto ratio = range.most_ratio.find(resource); ratio != range.most_ratio.end())
      least = std::max(least, static_cast<double>(request.limit()) / ratio->second);
    if (static_cast<double>(request.advised) >= least) continue;
    const std::string note = fmt::format("LimitRange {} allows no less", range.name);
    if (request.advised < request.today && rounded_up(least, unit) >= request.today) {
      request.hold(SizeVerdict::limit_range, note);
    } else {
      advise(request, rounded_up(least, unit), note);
    }
  }
}

void hold_if_slight(RequestAdvice& request, std::size_t resource, const SizingPolicy& policy) {
  const Amount change = std::abs(request.advised - request.today);
  if (change < grains[resource].least_change ||
      static_cast<double>(change) < policy.least_change * static_cast<double>(request.today))
    request.hold(SizeVerdict::close_enough, "");
}

/// A kill is evidence by itself: the usage before it shows less than the container needed.
void heed_oom_kill(ContainerAdvice& container, const SizingPolicy& policy) {
  if (!container.oom_killed) return;
  RequestAdvice& memory = container.requests[1];
  const std::string note = "it was OOM-killed at " + describe_time(*container.oom_killed);
  const Amount least = rounded_up(growth_after_oom_kill * container.oom_size, grains[1].unit);
  memory.wanted = std::max(memory.wanted, least);
  const bool is_under = static_cast<double>(memory.today) <= container.oom_size;
  if (is_under && memory.advised < least) return advise(memory, least, note);
  if (memory.advised >= memory.today) return;
  if (container.oom_size_is_a_guess || least >= memory.today) return memory.hold(SizeVerdict::oom_kill, note);
  if (memory.advised < least) advise(memory, least, note);
  hold_if_slight(memory, 1, policy);
}

void heed_throttling(ContainerAdvice& container, const SizingPolicy& policy) {
  RequestAdvice& cpu = container.requests[0];
  if (container.throttled <= policy.risk[0] || cpu.advised >= cpu.today) return;
  cpu.hold(SizeVerdict::throttled,
           fmt::format("its limit throttled it {:.0f}% of the time, so it needs more than it shows",
                       100 * container.throttled));
}

}  // namespace

std::span<const SizeRange> ranges_in(const SizingFacts& facts, std::string_view space) {
  const auto found = facts.ranges.find(space);
  return found == facts.ranges.end() ? std::span<const SizeRange>() : found->second;
}

void size_containers(WorkloadAdvice& workload, std::span<const SizeRange> ranges,
                     const BySizedResource<Caution>& caution, const SizingPolicy& policy) {
  const bool guaranteed = workload.today.qos_class() == QosClass::guaranteed;
  for (ContainerAdvice& container : workload.containers) {
    if (container.role == Container::Role::init) {
      for (RequestAdvice& request : container.requests) request.verdict = SizeVerdict::init_container;
      continue;
    }
    // The kubelet may have given it cores of its own, which a fraction would lose.
    const bool whole = policy.whole_cpus ||
                       (guaranteed && container.requests[0].today % core == 0 && !policy.may_change_qos);
    for (std::size_t at = 0; at < sized_resources.size(); ++at) {
      const Amount unit = at == 0 && whole ? core : grains[at].unit;
      size_by_usage(container.requests[at], at, unit, caution[at].level, policy);
      lift_to_ranges(container.requests[at], sized_resources[at], unit, ranges);
      hold_if_slight(container.requests[at], at, policy);
    }
    heed_throttling(container, policy);
    heed_oom_kill(container, policy);
  }
}

}  // namespace stowage
