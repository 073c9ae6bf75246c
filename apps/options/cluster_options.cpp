#include "apps/options/cluster_options.hpp"

#include "cluster/input_error.hpp"

namespace stowage {
namespace {

/// A script's unset variable must not select the default cluster.
std::string given(const Arguments& arguments, const std::string& name) {
  if (!arguments.has(name)) return {};
  if (arguments.text(name).empty()) throw InputError({name}, "is empty");
  return arguments.text(name);
}

}  // namespace

std::vector<Option> connection_options() {
  return {{"--kubeconfig", "FILE",
           "The kubeconfig. The default is $KUBECONFIG, then ~/.kube/config, then the pod's service account"},
          {"--context", "NAME", "The kubeconfig's context to use, instead of its current one"}};
}

Connection connection_of(const Arguments& arguments) {
  return {given(arguments, "--kubeconfig"), given(arguments, "--context")};
}

}  // namespace stowage
