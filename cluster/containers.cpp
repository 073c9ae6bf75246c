#include "cluster/containers.hpp"

#include <algorithm>

namespace stowage {

Amount PodSizes::total(Resources Container::* which, std::string_view resource) const {
  Amount running = 0;
  Amount most = 0;
  for (const Container& container : containers) {
    const Amount with_it = std::min(running + amount_of(container.*which, resource), max_amount);
    most = std::max(most, with_it);
    if (container.role != Container::Role::init) running = with_it;
  }
  return most;
}

QosClass PodSizes::qos_class() const {
  const auto asks_nothing = [](const Container& each) {
    return each.requests.empty() && each.limits.empty();
  };
  const auto is_fixed = [](const Container& each) {
    return each.limits.size() == sized_resources.size() && each.requests == each.limits;
  };
  if (std::ranges::all_of(containers, asks_nothing)) return QosClass::best_effort;
  return std::ranges::all_of(containers, is_fixed) ? QosClass::guaranteed : QosClass::burstable;
}

}  // namespace stowage
