#include "statistics/forecast/lineage.hpp"

#include <algorithm>

#include "base/unicode.hpp"

namespace stowage {
namespace {

using Kind = Lineage::Match::Kind;

constexpr std::string_view digits = "0123456789";

/// Kubernetes cuts a generated name's prefix to this length, and then adds the random letters.
constexpr std::size_t longest_prefix = 58;
constexpr std::size_t random_letters = 5;

std::string_view last_segment(std::string_view name) { return name.substr(name.rfind('/') + 1); }

/// "web-5d9" is "web" and "5d9". Both are empty when there is no dash.
std::pair<std::string_view, std::string_view> split_suffix(std::string_view name) {
  const std::size_t dash = name.find_last_of("-/");
  if (dash == std::string_view::npos || name[dash] == '/') return {};
  return {name.substr(0, dash), name.substr(dash + 1)};
}

/// Tells an ordinal or a hash from a word, so that "web-cache" is not taken for a pod of "web". Kubernetes
/// draws hashes and random suffixes from an alphabet without vowels.
bool looks_generated(std::string_view suffix) {
  if (suffix.empty()) return false;
  if (suffix.find_first_not_of(digits) == std::string_view::npos) return true;
  if (suffix.size() < random_letters)
    return suffix.size() > 2 && digits.find(suffix[0]) != std::string_view::npos;
  return suffix.find_first_of("aeiou") == std::string_view::npos ||
         (suffix.size() > random_letters + 2 && suffix.find_first_of(digits) != std::string_view::npos);
}

/// "Deployment/web" or "CronJob/backup" when one of these made the pod's controller, and otherwise empty.
std::string grandparent_of(const Pod& pod) {
  const auto [stem, suffix] = split_suffix(last_segment(pod.workload));
  if (stem.empty()) return {};
  if (pod.controller == Controller::replica_set) {
    for (const char* key : {"pod-template-hash", "rollouts-pod-template-hash"}) {
      const auto hash = pod.labels.find(key);
      if (hash != pod.labels.end() && hash->second == suffix) return "Deployment/" + std::string(stem);
    }
  }
  // A CronJob names each Job after its scheduled time, in minutes since 1970.
  const bool scheduled = suffix.size() >= 8 && suffix.find_first_not_of(digits) == std::string_view::npos;
  return pod.controller == Controller::job && scheduled ? "CronJob/" + std::string(stem) : "";
}

}  // namespace

void Lineage::Names::add(const std::string& name, Match match) {
  const auto enter = [&](auto& names, const std::string& key) {
    const auto [entry, fresh] = names.emplace(key, match);
    if (!fresh && entry->second != match) entry->second = {Kind::ambiguous};
  };
  enter(exact_, name);
  const std::string loose = caseless(name);
  if (loose != name) enter(loose_, loose);
  if (const std::size_t slash = loose.find('/'); slash != std::string::npos) {
    enter(loose_, loose.substr(slash + 1));
  }
}

Lineage::Match Lineage::Names::find(std::string_view name) const {
  if (const auto found = exact_.find(std::string(name)); found != exact_.end()) return found->second;
  const std::string loose = caseless(name);
  if (const auto found = exact_.find(loose); found != exact_.end()) return found->second;
  const auto found = loose_.find(loose);
  return found == loose_.end() ? Match{} : found->second;
}

Lineage::Lineage(const Snapshot& snapshot) {
  std::unordered_map<std::string, int> by_workload;
  std::unordered_map<std::string, int> by_name;
  for (int index = 0; index < std::ssize(snapshot.pods); ++index) {
    const Pod& pod = snapshot.pods[index];
    int family = static_cast<int>(families_.size());
    if (pod.workload.empty()) {
      families_.push_back({pod.name});
    } else if (const auto seen = by_workload.find(pod.workload); seen != by_workload.end()) {
      family = seen->second;
    } else {
      const std::string grandparent = grandparent_of(pod);
      const std::string name = grandparent.empty() ? pod.workload : pod.space + '/' + grandparent;
      family = by_workload[pod.workload] = by_name.emplace(name, family).first->second;
      if (family == std::ssize(families_)) families_.push_back({name});
      name_family(pod, family);
    }
    families_[family].pods.push_back(index);
    family_of_.push_back(family);
    pods_.add(pod.name, {Kind::pod, index});
  }
  for (int index = 0; index < std::ssize(snapshot.nodes); ++index) {
    const Node& node = snapshot.nodes[index];
    nodes_.add(node.name, {Kind::node, index});
    if (const auto host = node.labels.find("kubernetes.io/hostname"); host != node.labels.end()) {
      if (!snapshot.find_node(host->second)) nodes_.add(host->second, {Kind::node, index});
    }
  }
}

void Lineage::name_family(const Pod& pod, int family) {
  const Match whole{Kind::family, family};
  const Match former{Kind::former_pod, family};
  workloads_.add(pod.workload, whole);
  if (pod.space.empty()) return stems_.add(pod.workload, former);

  const std::string space = pod.space + '/';
  const auto add = [&](const std::string& workload, Names& stems) {
    const std::string name(last_segment(workload));
    workloads_.add(workload, whole);
    workloads_.add(space + name, whole);
    stems.add(space + name.substr(0, longest_prefix), former);
  };
  add(pod.workload, stems_);
  if (families_[family].name != pod.workload) add(families_[family].name, grand_stems_);
}

Lineage::Match Lineage::find_former_pod(std::string_view name) const {
  if (last_segment(name).size() == longest_prefix + random_letters) {
    // The cut may have taken the last dash, with some or all of the hash before it.
    const std::string_view prefix = name.substr(0, name.size() - random_letters);
    for (const Match match :
         {stems_.find(prefix), grand_stems_.find(prefix), grand_stems_.find(split_suffix(prefix).first)}) {
      if (match.kind != Kind::none) return match;
    }
  }
  const auto [stem, suffix] = split_suffix(name);
  const auto [grand_stem, hash] = split_suffix(stem);
  if (looks_generated(suffix)) {
    if (const Match match = stems_.find(stem); match.kind != Kind::none) return match;
  }
  if (!looks_generated(hash) || suffix.size() > random_letters) return {};
  return grand_stems_.find(grand_stem);
}

Lineage::Match Lineage::find_node(std::string_view name) const {
  // Prometheus' `instance` is a host, perhaps with its domain, and a port.
  for (const std::size_t length : {name.size(), name.rfind(':'), name.find('.')}) {
    if (const Match match = nodes_.find(name.substr(0, length)); match.kind != Kind::none) return match;
  }
  return {};
}

Lineage::Match Lineage::find(const Subject& subject) const {
  const bool any = subject.kind == Subject::Kind::any;
  const bool of_pod = any || subject.kind == Subject::Kind::pod;
  if (subject.kind == Subject::Kind::node) return find_node(subject.name);
  Match match = of_pod ? pods_.find(subject.name) : Match{};
  if (match.kind == Kind::none && subject.kind != Subject::Kind::pod) match = workloads_.find(subject.name);
  if (match.kind == Kind::none && any) match = nodes_.find(subject.name);
  if (match.kind == Kind::none && !subject.workload.empty()) {
    const Match owner = workloads_.find(subject.workload);
    if (owner.kind == Kind::family) return {Kind::former_pod, owner.index};
  }
  if (match.kind == Kind::none && of_pod) match = find_former_pod(subject.name);
  return match;
}

}  // namespace stowage
