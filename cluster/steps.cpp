#include "cluster/steps.hpp"

namespace stowage {

std::vector<std::vector<NamedStep>> steps_of(const Plan& plan) {
  std::vector<std::vector<NamedStep>> waves(1);
  for (const std::string& pod : plan.cleanup) waves.back().push_back({{.kind = StepKind::clear, .pod = pod}});
  for (const Wave& wave : plan.waves) {
    std::vector<NamedStep> starts;
    starts.reserve(wave.size());
    for (const Move& move : wave)
      starts.push_back({{StepKind::start, move.pod, move.from, move.to, move.start_first}, &move});
    std::vector<NamedStep> additions;
    for (const Provision& added : plan.provision) {
      if (added.wave == std::ssize(waves))
        additions.push_back({{.kind = StepKind::provision, .to = added.node}, nullptr, &added});
    }
    waves.push_back(with_departures(starts, std::string_view(), std::move(additions)));
  }
  waves.emplace_back();
  for (const std::string& node : plan.release)
    waves.back().push_back({{.kind = StepKind::release, .from = node}});
  return waves;
}

}  // namespace stowage
