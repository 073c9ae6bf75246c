#include "sizing/container_rules.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/phrases.hpp"

namespace stowage {
namespace {

constexpr Amount mebibyte = Amount{1} << 20;
constexpr Amount core = 1000;
constexpr Amount least_cpu = 10;
constexpr BySizedResource<Amount> size_units = {5, 4 * mebibyte};
constexpr BySizedResource<Amount> least_changes = {10, 16 * mebibyte};
constexpr double growth_after_oom_kill = 1.2;
constexpr double limit_over_request = 1.25;
constexpr int least_hours = 24;

Amount rounded_up(double amount, Amount unit) {
  return unit *
         static_cast<Amount>(std::ceil(std::min<double>(amount, max_amount) / static_cast<double>(unit)));
}

/// Works out one request. Each step may take back what those before it advised.
class RequestSizer {
 public:
  RequestSizer(RequestAdvice& request, std::size_t resource, Amount unit, std::span<const SizeRange> ranges,
               const SizingPolicy& policy)
      : request_(request), resource_(resource), unit_(unit), ranges_(ranges), policy_(policy) {}

  void size_by_usage(int level) {
    const SizeEstimate& evidence = request_.evidence;
    if (evidence.hours == 0) return;
    if (std::string lack = lack_of_history(); !lack.empty()) {
      request_.verdict = SizeVerdict::short_history;
      request_.note = std::move(lack);
      return;
    }
    const auto least = static_cast<double>(resource_ == cpu_place ? least_cpu : policy_.least_memory);
    request_.wanted = rounded_up(std::max(evidence.sizes.at(level), least), unit_);
    // What has proved large enough is not raised for the sake of a margin, and memory that has not is not
    // lowered.
    const bool suffices = evidence.over_today <= policy_.risk[resource_];
    const bool stays = request_.wanted > request_.today ? suffices : !suffices && resource_ == memory_place;
    advise(stays ? request_.today : request_.wanted);
    lift_to_ranges();
    hold_if_slight();
  }

  /// A kill is evidence by itself: the usage before it shows less than the container needed.
  void heed_oom_kill(const ContainerAdvice& container) {
    if (!container.oom_killed) return;
    const std::string note = "it was OOM-killed at " + describe_time(*container.oom_killed);
    const Amount least = rounded_up(growth_after_oom_kill * container.oom_size, unit_);
    request_.wanted = std::max(request_.wanted, least);
    if (static_cast<double>(request_.today) <= container.oom_size && request_.advised < least)
      return advise(least, note);
    if (request_.advised >= request_.today) return;
    if (container.oom_size_is_a_guess || least >= request_.today)
      return request_.hold(SizeVerdict::oom_kill, note);
    if (request_.advised < least) advise(least, note);
    hold_if_slight();
  }

  void heed_throttling(const ContainerAdvice& container) {
    if (container.throttled <= policy_.risk[resource_] || request_.advised >= request_.today) return;
    request_.hold(SizeVerdict::throttled,
                  fmt::format("its limit throttled it {:.0f}% of the time, so it needs more than it shows",
                              100 * container.throttled));
  }

 private:
  std::string lack_of_history() const {
    const SizeEstimate& evidence = request_.evidence;
    if (evidence.days_since >= 2)
      return fmt::format("it has no sample in the last {} days", evidence.days_since);
    // The first and the last sample of a week are a little less than a week apart.
    const double hours = 24 * policy_.least_days - 1;
    if (24 * evidence.days >= hours && evidence.hours >= std::min<double>(least_hours, hours)) return "";
    return fmt::format("it has samples in {}, over {:.1f} days", counted(evidence.hours, "hour"),
                       evidence.days);
  }

  Amount limit_for(Amount amount) const {
    if (request_.today_limit == 0 || amount < request_.today_limit) return request_.today_limit;
    if (request_.today_limit == request_.today) return amount;
    Amount limit = rounded_up(limit_over_request * static_cast<double>(amount), size_units[resource_]);
    for (const SizeRange& range : ranges_) {
      const Amount most = amount_of(range.most, sized_resources[resource_]);
      if (!range.of_pod && most > amount) limit = std::min(limit, most);
    }
    return limit;
  }

  void advise(Amount amount, std::string note = "") {
    request_.advised = amount;
    request_.limit = limit_for(amount);
    request_.verdict = amount < request_.today ? SizeVerdict::lower : SizeVerdict::raise;
    if (amount == request_.today) request_.verdict = SizeVerdict::close_enough;
    request_.note = std::move(note);
  }

  void lift_to_ranges() {
    for (const SizeRange& range : ranges_) {
      if (range.of_pod || !request_.changes()) continue;
      auto least = static_cast<double>(amount_of(range.least, sized_resources[resource_]));
      if (const auto ratio = range.most_ratio.find(sized_resources[resource_]);
          ratio != range.most_ratio.end())
        least = std::max(least, static_cast<double>(request_.limit) / ratio->second);
      if (static_cast<double>(request_.advised) >= least) continue;
      const std::string note = fmt::format("LimitRange {} allows no less", range.name);
      if (request_.advised < request_.today && rounded_up(least, unit_) >= request_.today) {
        request_.hold(SizeVerdict::limit_range, note);
      } else {
        advise(rounded_up(least, unit_), note);
      }
    }
  }

  void hold_if_slight() {
    const Amount change = std::abs(request_.advised - request_.today);
    if (change < least_changes[resource_] ||
        static_cast<double>(change) < policy_.least_change * static_cast<double>(request_.today))
      request_.hold(SizeVerdict::close_enough, "");
  }

  RequestAdvice& request_;
  std::size_t resource_;
  Amount unit_;
  std::span<const SizeRange> ranges_;
  const SizingPolicy& policy_;
};

}  // namespace

std::span<const SizeRange> ranges_in(const SizingFacts& facts, std::string_view space) {
  const auto found = facts.ranges.find(space);
  return found == facts.ranges.end() ? std::span<const SizeRange>() : found->second;
}

void size_containers(WorkloadAdvice& workload, std::span<const SizeRange> ranges,
                     const BySizedResource<Caution>& caution, const SizingPolicy& policy) {
  const bool stays_guaranteed = workload.today.qos_class() == QosClass::guaranteed && !policy.may_change_qos;
  for (ContainerAdvice& container : workload.containers) {
    if (container.role == Container::Role::init) {
      for (RequestAdvice& request : container.requests) request.verdict = SizeVerdict::init_container;
      continue;
    }
    // The kubelet may have given it cores of its own, which a fraction would lose.
    const bool whole =
        policy.whole_cpus || (stays_guaranteed && container.requests[cpu_place].today % core == 0);
    RequestSizer cpu(container.requests[cpu_place], cpu_place, whole ? core : size_units[cpu_place], ranges,
                     policy);
    cpu.size_by_usage(caution[cpu_place].level);
    cpu.heed_throttling(container);
    RequestSizer memory(container.requests[memory_place], memory_place, size_units[memory_place], ranges,
                        policy);
    memory.size_by_usage(caution[memory_place].level);
    memory.heed_oom_kill(container);
  }
}

}  // namespace stowage
