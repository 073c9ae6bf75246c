#include "tests/formats/kubernetes/dumps.hpp"

#include <fmt/format.h>

#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage::testing {

std::string node_yaml(std::string_view metadata, std::string_view spec, std::string_view status) {
  return fmt::format(
      "---\nkind: Node\nmetadata: {{<<: {{name: n1}}, {}}}\nspec: {{{}}}\n"
      "status: {{<<: {{allocatable: {{cpu: 4, pods: 110}}}}, {}}}\n",
      metadata, spec, status);
}

std::string pod_yaml(std::string_view metadata, std::string_view spec, std::string_view status) {
  return fmt::format(
      "---\nkind: Pod\nmetadata: {{<<: {{name: web, namespace: shop}}, {}}}\n"
      "spec: {{<<: {{nodeName: n1, containers: [{{name: app}}]}}, {}}}\nstatus: {{{}}}\n",
      metadata, spec, status);
}

LoadedSnapshot load(std::string_view text) {
  const Scratch scratch;
  return read_snapshot(std::vector{scratch.write("dump", text)});
}

Pod load_pod(std::string_view metadata, std::string_view spec, std::string_view status) {
  return load(node_yaml() + pod_yaml(metadata, spec, status)).snapshot.pods.at(0);
}

std::string refusal_to_load(std::string_view text) {
  return refusal_of([&] { load(text); });
}

}  // namespace stowage::testing
