#include "planner/replay.hpp"

namespace stowage {
namespace {

std::optional<Violation> as_violation(int wave, std::optional<Refusal> refusal) {
  if (!refusal) return std::nullopt;
  return Violation{wave, std::move(refusal->rule), std::move(refusal->reason)};
}

}  // namespace

Replay::Replay(const Model& model, std::size_t waves)
    : model_(model), state_(model), interpreter_(state_), waves_(waves) {
  // Released nodes exist until the end.
  state_.set_all_spare(true);
}

std::optional<Violation> Replay::wave(std::span<const Step> steps) {
  if (wave_number() > 0) done_.waves.emplace_back();
  for (const Step& step : steps) {
    if (auto violation = as_violation(wave_number(), interpreter_.refusal(step))) return violation;
    interpreter_.apply(step);
    add_to(done_, step);
  }
  interpreter_.end_wave();
  state_.commit();
  ++position_;
  return std::nullopt;
}

std::optional<Violation> Replay::end() const { return as_violation(0, interpreter_.refusal_to_end()); }

Replayed replay(const Model& model, const PlanSteps& plan) {
  Replay replayed(model, plan.waves.size());
  for (const std::vector<Step>& wave : steps_of(plan, model.problem())) {
    if (auto violation = replayed.wave(wave)) return {std::move(violation)};
  }
  if (auto violation = replayed.end()) return {std::move(violation)};
  return {std::nullopt, replayed.outcome()};
}

}  // namespace stowage
