#include "formats/usage/metric_labels.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace stowage {
namespace {

using Keys = std::span<const std::string_view>;

// Prometheus puts "exported_" before a label that clashes with one of the scraped target's own.
constexpr auto subjects = std::to_array<std::string_view>(
    {"exported_pod", "pod", "pod_name", "kubernetes_pod_name", "k8s_pod_name", "vm",  //
     "workload", "deployment", "statefulset", "daemonset",                            //
     "node", "node_name", "nodename", "k8s_node_name", "kubernetes_io_hostname", "host", "hostname",
     "instance"});
constexpr Keys pod_keys = Keys(subjects).first(6);
constexpr Keys workload_keys = Keys(subjects).subspan(6, 4);
constexpr Keys node_keys = Keys(subjects).subspan(10);

constexpr auto space_keys = std::to_array<std::string_view>(
    {"exported_namespace", "namespace", "kubernetes_namespace", "k8s_namespace_name"});
constexpr auto container_keys = std::to_array<std::string_view>(
    {"exported_container", "container", "container_name", "k8s_container_name"});

std::string first_of(const Labels& labels, Keys keys) {
  for (const std::string_view key : keys) {
    const auto found = labels.find(key);
    if (found != labels.end() && !found->second.empty()) return found->second;
  }
  return {};
}

std::string value_of(const Labels& labels, std::string_view key) { return first_of(labels, {&key, 1}); }

}  // namespace

Keys subject_labels() { return subjects; }

bool is_known_label(std::string_view key) {
  return key == "mode" || std::ranges::count(subjects, key) + std::ranges::count(space_keys, key) +
                                  std::ranges::count(container_keys, key) >
                              0;
}

std::optional<Part> part_labelled(const Labels& labels, bool sums) {
  const std::string mode = value_of(labels, "mode");
  const std::string space = first_of(labels, space_keys);
  const std::string pod = first_of(labels, pod_keys);
  const std::string workload = first_of(labels, workload_keys);
  const auto qualified = [&](const std::string& name) {
    return space.empty() || name.starts_with(space + '/') ? name : space + '/' + name;
  };

  Part part{.name = first_of(labels, container_keys)};
  // cAdvisor gives a pod's sandbox no container label, like the pod's whole cgroup, but it has an image.
  if (part.name.empty() && !value_of(labels, "image").empty())
    part.name = value_of(labels, "name") + " sandbox";
  // The node exporter's series carry the labels of its own pod.
  const bool of_machine = !mode.empty() || value_of(labels, "__name__").starts_with("node_memory");
  if (!pod.empty() && !of_machine) {
    part.subject = {Subject::Kind::pod, qualified(pod), workload.empty() ? "" : qualified(workload)};
  } else if (!workload.empty() && !of_machine) {
    part.subject = {sums ? Subject::Kind::replicas : Subject::Kind::workload, qualified(workload)};
  } else {
    part.subject = {Subject::Kind::node, first_of(labels, node_keys)};
    part.name = of_machine ? mode : space + part.name;
  }
  if (part.subject.name.empty()) return std::nullopt;
  for (const std::string_view key : {"cpu", "gpu"}) {
    const std::string device = value_of(labels, key);
    if (!device.empty() && device != "total") part.name += ' ' + device;
  }
  return part;
}

bool is_idle_mode(const Labels& labels) {
  const std::string mode = value_of(labels, "mode");
  return mode == "idle" || mode == "iowait" || mode == "steal" || mode.starts_with("guest");
}

std::optional<Labels> parse_series_name(std::string_view text) {
  const std::size_t brace = text.find('{');
  if (brace == std::string_view::npos || !text.ends_with('}')) return std::nullopt;
  Labels labels;
  if (brace > 0) labels["__name__"] = trimmed(text.substr(0, brace));
  text = text.substr(brace + 1, text.size() - brace - 2);
  while (!text.empty()) {
    const std::size_t opening = text.find("=\"");
    const std::size_t closing = opening == std::string_view::npos ? opening : text.find('"', opening + 2);
    if (closing == std::string_view::npos) return std::nullopt;
    labels[std::string(trimmed(text.substr(0, opening)))] = text.substr(opening + 2, closing - opening - 2);
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(", ", closing + 1)));
  }
  return labels;
}

}  // namespace stowage
