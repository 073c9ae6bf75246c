#include <array>

#include "planner/random.hpp"
#include "tests/support/builders.hpp"
#include "tests/support/random_cluster.hpp"

namespace stowage::testing {

Scenario with_a_catalog(Scenario scenario, std::uint64_t seed) {
  Random random(Random::stream(seed, 9));
  Sketch sketch;
  for (int type = 2 + random.below(5); type > 0; --type) {
    const double cores = random.pick(std::array{2, 4, 8, 16, 32});
    const double gib = cores * random.pick(std::array{2, 4, 8});
    InstanceType& added = sketch.add_type("type-" + std::to_string(type), cores, gib,
                                          (cores + gib / 8) * (0.5 + 0.7 * random.uniform()));
    added.architecture = random.pick(scenario.snapshot.nodes).architecture;
  }
  scenario.snapshot.catalog = sketch.snapshot().catalog;
  if (random.one_in(3)) scenario.settings.provision.pools.push_back({.max_new_nodes = 1 + random.below(2)});
  return scenario;
}

}  // namespace stowage::testing
