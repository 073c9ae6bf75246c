#include "live/providers/provider.hpp"

#include "cluster/input_error.hpp"

namespace stowage {

std::unique_ptr<Provider> make_provider(const ApplyOptions& options, const PatientApi& api) {
  using Kind = ProviderOptions::Kind;
  const ProviderOptions& given = options.provider;
  if (given.kind != Kind::command && !(given.add_command.empty() && given.remove_command.empty()))
    throw InputError("--add-node-command and --remove-node-command need --provider command");
  if (given.kind != Kind::cluster_api && given.management)
    throw InputError("--management-kubeconfig and --management-context need --provider cluster-api");
  if (given.node_timeout <= Seconds(0)) throw InputError("--node-timeout must be above 0");
  switch (given.kind) {
    case Kind::karpenter:
      return make_karpenter(api);
    case Kind::cluster_api:
      return make_cluster_api(options, api);
    case Kind::command:
      return make_node_commands(options, api);
    case Kind::none:
      break;
  }
  return nullptr;
}

}  // namespace stowage
