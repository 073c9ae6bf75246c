#include "formats/kubernetes/daemon_sets.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "formats/kubernetes/pod_object.hpp"
#include "formats/kubernetes/times.hpp"

namespace stowage {
namespace {

/// The items of a raw list state no kind.
bool is_a_daemon_set(Field object) {
  const Field kind = object.peek("kind");
  if (kind.is_object() || kind.is_list() || !object.peek("spec").peek("template").peek("spec").is_object())
    return false;
  return kind ? folded(kind.text()) == "daemonset"
              : static_cast<bool>(object.peek("status").peek("numberMisscheduled"));
}

Pod pod_of_daemon_set(Field object) {
  const Field metadata = object["metadata"];
  const Field model = object["spec"]["template"];
  Pod pod{.space = namespace_of(metadata),
          .controller = Controller::other,
          .labels = model["metadata"]["labels"].labels(),
          .node_bound = true};
  pod.name = fmt::format("{}/{}", pod.space, metadata["name"].required_text());
  pod.workload = fmt::format("{}/DaemonSet/{}", pod.space, metadata["name"].text());
  Pod whole = pod;
  read_pod_spec(model, whole);
  pod.requests = std::move(whole.requests);
  pod.constraints = std::move(whole.constraints);
  return pod;
}

}  // namespace

void DaemonSets::add(Field object, std::vector<std::string>& warnings) {
  if (!is_a_daemon_set(object)) return;
  try {
    const Field metadata = object["metadata"];
    object.name_object(fmt::format("DaemonSet {}", metadata["name"].text()));
    if (metadata["deletionTimestamp"]) return;
    std::pair copy(age_of(metadata), pod_of_daemon_set(object));
    auto& known = newest_.try_emplace(copy.second.name, copy).first->second;
    if (known.first < copy.first) known = std::move(copy);
  } catch (const InputError& error) {
    warnings.push_back(
        fmt::format("{}. So only its pods tell whether it would run on a new node.", error.what()));
  }
}

std::vector<Pod> DaemonSets::sorted() const {
  std::vector<Pod> pods;
  pods.reserve(newest_.size());
  for (const auto& [name, copy] : newest_) pods.push_back(copy.second);
  return pods;
}

}  // namespace stowage
