#include "formats/csv/workload_index.hpp"

#include "base/unicode.hpp"

namespace stowage {

WorkloadIndex::WorkloadIndex(const Snapshot& snapshot) {
  for (const Pod& pod : snapshot.pods) {
    if (pod.workload.empty() || !workloads_.insert(pod.workload).second) continue;
    const auto add = [&](const std::string& alias) { by_alias_[caseless(alias)].insert(pod.workload); };
    add(pod.workload);
    if (pod.space.empty()) continue;
    std::string name = pod.workload.substr(pod.workload.rfind('/') + 1);
    add(pod.space + '/' + name);
    // A Deployment names each ReplicaSet after itself and the hash that it labels the pods with.
    const auto hash = pod.labels.find("pod-template-hash");
    if (hash == pod.labels.end() || !name.ends_with('-' + hash->second)) continue;
    name.resize(name.size() - hash->second.size() - 1);
    add(pod.space + '/' + name);
    add(pod.space + "/Deployment/" + name);
  }
}

std::set<std::string> WorkloadIndex::find(std::string_view name) const {
  if (std::string exact = composed(name); workloads_.contains(exact)) return {std::move(exact)};
  const auto found = by_alias_.find(caseless(name));
  return found == by_alias_.end() ? std::set<std::string>() : found->second;
}

}  // namespace stowage
