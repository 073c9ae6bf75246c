#include "formats/jobs/job_manifest.hpp"

#include <array>
#include <charconv>

#include <nlohmann/json.hpp>

#include "cluster/queues.hpp"
#include "formats/document/resources_binding.hpp"

namespace stowage {
namespace {

using Json = nlohmann::json;

constexpr auto operators = std::to_array<const char*>({"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"});
constexpr const char* required = "requiredDuringSchedulingIgnoredDuringExecution";

std::string compact(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// Kubernetes would expand $(NAME) in it.
std::string literal(std::string text) {
  for (std::size_t at = 0; (at = text.find('$', at)) != std::string::npos; at += 2) text.insert(at, 1, '$');
  return text;
}

Json container_of(const Job& job, const std::string& name, const Job::Part& part) {
  Json container = {{"name", name}, {"image", part.image}};
  for (const std::string& word : part.command) container["command"].push_back(literal(word));
  for (const auto& [variable, list] :
       {std::pair("STOWAGE_ARTIFACTS", &job.artifacts), std::pair("STOWAGE_OUTPUTS", &job.outputs)}) {
    if (!list->empty()) container["env"].push_back({{"name", variable}, {"value", literal(compact(*list))}});
  }
  for (const auto& [resource, amount] : part.requests) {
    if (resource == "pods") continue;
    const std::string quantity = quantity_text(resource, amount);
    container["resources"]["requests"][resource] = quantity;
    // What cannot be overcommitted must have a limit equal to its request.
    if (resource.find('/') != std::string::npos || resource.starts_with("hugepages-")) {
      container["resources"]["limits"][resource] = quantity;
    }
  }
  return container;
}

Json node_term_of(const Selector& selector) {
  Json term;
  for (const Requirement& requirement : selector.requirements) {
    Json expression = {{"key", requirement.key},
                       {"operator", operators[static_cast<std::size_t>(requirement.op)]}};
    if (!requirement.values.empty()) expression["values"] = requirement.values;
    term["matchExpressions"].push_back(std::move(expression));
  }
  return term;
}

Json toleration_of(const Toleration& toleration) {
  Json result = {{"operator", toleration.value ? "Equal" : "Exists"}};
  if (!toleration.key.empty()) result["key"] = toleration.key;
  if (toleration.value) result["value"] = *toleration.value;
  if (toleration.effect) result["effect"] = name_of(*toleration.effect);
  return result;
}

void add_constraints(const Job& job, Json& spec) {
  const Constraints& constraints = job.pod.constraints;
  if (!constraints.node_selector.requirements.empty()) {
    spec["affinity"]["nodeAffinity"][required]["nodeSelectorTerms"].push_back(
        node_term_of(constraints.node_selector));
  }
  for (const Toleration& each : constraints.tolerations) spec["tolerations"].push_back(toleration_of(each));
  if (!job.one_per_node) return;
  Json& term = spec["affinity"]["podAntiAffinity"][required][0];
  term["topologyKey"] = "kubernetes.io/hostname";
  term["labelSelector"]["matchLabels"]["job-name"] = job.name;
}

void make_number(Json& value, std::string_view digits, int base) {
  int number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  if (error == std::errc{} && end == digits.data() + digits.size()) value = number;
}

/// We read a count in quotes, but the API server would refuse it.
void make_counts_numbers(Json& spec) {
  for (const char* key : {"replicas", "parallelism", "completions"}) {
    const auto count = spec.find(key);
    if (count != spec.end() && count->is_string()) make_number(*count, count->get<std::string>(), 10);
  }
}

/// Kubernetes reads YAML 1.1, where an unquoted 0644 is a number. Our YAML leaves it as text.
void make_file_modes_numbers(Json& value, bool in_volumes) {
  if (!value.is_structured()) return;
  for (auto each = value.begin(); each != value.end(); ++each) {
    const std::string_view key = value.is_object() ? std::string_view(each.key()) : "";
    if (key == "volumeAttributes" || key == "options" || key == "metadata") continue;
    if (in_volumes && (key == "defaultMode" || key == "mode") && each->is_string()) {
      const std::string_view digits = each->get_ref<const std::string&>();
      if (digits.starts_with('0')) make_number(*each, digits.substr(digits.starts_with("0o") ? 2 : 0), 8);
    } else {
      make_file_modes_numbers(*each, in_volumes || key == "volumes");
    }
  }
}

}  // namespace

std::string job_manifest(const Job& job) {
  Json object = {{"apiVersion", "batch/v1"}, {"kind", "Job"}};
  Json& metadata = object["metadata"];
  metadata["name"] = job.name;
  if (!job.pod.space.empty()) metadata["namespace"] = job.pod.space;
  if (!job.queue.empty()) metadata["labels"][std::string(queue_label)] = job.queue;
  if (!job.label.empty()) metadata["labels"][std::string(partition_label)] = job.label;
  if (!job.reach.group.empty()) metadata["labels"][std::string(group_label)] = job.reach.group;
  if (job.gang) metadata["annotations"][gang_mark] = "true";

  object["spec"] = {{"parallelism", job.replicas}, {"completions", job.replicas}};
  Json& pod = object["spec"]["template"];
  if (metadata.contains("labels")) pod["metadata"]["labels"] = metadata["labels"];
  pod["spec"]["restartPolicy"] = "Never";
  Json& containers = pod["spec"]["containers"];
  for (const Job::Part& part : job.parts)
    containers.push_back(container_of(job, "part-" + std::to_string(containers.size()), part));
  if (job.parts.empty()) {
    containers.push_back(container_of(job, "main", {job.name, job.image, job.command, job.pod.requests}));
  } else {
    // A retry would run the parts that succeeded again.
    object["spec"].update({{"completionMode", "Indexed"}, {"backoffLimitPerIndex", 0}});
  }
  add_constraints(job, pod["spec"]);
  return compact(object);
}

std::string manifest_to_create(std::string_view json, std::string_view api_version, std::string_view kind) {
  Json object = Json::parse(json);
  object["apiVersion"] = api_version;
  object["kind"] = kind;
  object.erase("status");
  for (const char* key :
       {"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"}) {
    object["metadata"].erase(key);
  }
  make_counts_numbers(object["spec"]);
  make_file_modes_numbers(object, false);
  return compact(object);
}

}  // namespace stowage
