// Writes an invented Kubernetes cluster as `kubectl get -o json` prints it. The same arguments give the same
// bytes.

#include <limits>

#include "benchmarks/flags.hpp"
#include "benchmarks/generated_cluster/cluster.hpp"

namespace stowage::generated {
namespace {

void generate(std::span<char*> words) {
  const Flags flags(words, {{"--nodes", ""}, {"--pods", ""}, {"--seed", "1"}, {"-o", ""}},
                    "generate_cluster --nodes N --pods P [--seed S] -o FILE");
  flags.operands(0, 0);
  const int nodes = flags.whole("--nodes", zone_count, 100'000);
  const int pods = flags.whole("--pods", (daemon_sets + 1) * nodes, 60 * nodes);
  Random random(flags.whole("--seed", 0, std::numeric_limits<int>::max()));
  Cluster cluster = invent(nodes, pods, random);
  place(cluster, random);
  write_list(cluster, flags.text("-o"), random);
}

}  // namespace
}  // namespace stowage::generated

int main(int count, char** words) { return stowage::run_program(count, words, stowage::generated::generate); }
