#include "apps/reports/stuck_pod.hpp"

#include <algorithm>
#include <array>

namespace stowage {

StuckPodFacts facts_of(const Snapshot& snapshot, const Inspection::StuckPod& stuck) {
  constexpr std::array<std::string_view, 3> causes = {"dead-node", "finalizer", "overdue"};
  const Pod& pod = snapshot.pods.at(stuck.pod);
  Resources held = pod.node.empty() ? Resources{} : pod.requests;
  std::erase_if(held, [](const auto& request) { return request.first == "pods" || request.second == 0; });
  return {pod, causes.at(static_cast<std::size_t>(stuck.trouble.cause)),
          std::max<std::int64_t>(0, snapshot.time - pod.deleted.value_or(snapshot.time)), std::move(held)};
}

}  // namespace stowage
