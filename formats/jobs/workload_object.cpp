#include "formats/jobs/workload_object.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "formats/jobs/job_fields.hpp"
#include "formats/jobs/job_manifest.hpp"
#include "formats/kubernetes/inventory.hpp"
#include "formats/kubernetes/pod_object.hpp"

namespace stowage {
namespace {

struct WorkloadType {
  std::string_view api_version;
  std::string_view name;
  Job::Kind kind;
};

constexpr auto workload_types =
    std::to_array<WorkloadType>({{"apps/v1", "Deployment", Job::Kind::deployment},
                                 {"apps/v1", "ReplicaSet", Job::Kind::replica_set},
                                 {"apps/v1", "StatefulSet", Job::Kind::stateful_set},
                                 {"batch/v1", "Job", Job::Kind::batch_job},
                                 {"v1", "Pod", Job::Kind::pod}});

/// Null for another kind, or a custom resource that borrows a name, as Volcano's Job does.
const WorkloadType* type_of(Field object, std::string_view api_version, std::string_view kind) {
  if (kind.empty()) object["kind"].refuse("is missing");
  if (api_version.empty()) object["apiVersion"].refuse("is missing");
  const auto* type = std::ranges::find(workload_types, kind, &WorkloadType::name);
  if (type == workload_types.end() || api_version.find('.') != std::string_view::npos) return nullptr;
  if (api_version != type->api_version) {
    object["apiVersion"].refuse(fmt::format("is not that of a {}, which is {}", kind, type->api_version));
  }
  return type;
}

/// Its controller stands for it, so to read both would count its pods twice.
bool is_part_of_another(Field object, Job::Kind kind) {
  return (kind == Job::Kind::pod || kind == Job::Kind::replica_set) &&
         std::ranges::any_of(object["metadata"]["ownerReferences"].items(),
                             [](Field owner) { return owner["controller"].flag(); });
}

/// The annotation by which installing or upgrading the manifests leaves an object out. Empty when none does.
std::string mark_of_no_install(Field object) {
  const Field annotations = object["metadata"]["annotations"];
  const auto lacks = [&](std::string_view key, std::initializer_list<std::string_view> events) {
    const std::vector<std::string_view> given = list_items(annotations[key].text(), ",");
    return !given.empty() && std::ranges::none_of(given, [&](std::string_view each) {
      return among(lower_case(each), events);
    });
  };
  const auto shown = [&](std::string_view key) {
    return fmt::format("{}: {:.80}", key, annotations[key].text());
  };
  constexpr std::string_view helm = "helm.sh/hook";
  constexpr std::string_view argo = "argocd.argoproj.io/hook";
  if (lacks(helm, {"pre-install", "post-install", "pre-upgrade", "post-upgrade"})) return shown(helm);
  return lacks(argo, {"presync", "sync", "postsync"}) ? shown(argo) : "";
}

/// A slip in the key would otherwise give the default in silence.
int read_count(Field spec, std::string_view key, int fallback) {
  if (const Field count = spec[key]) return count.integer(fallback);
  for (const Field member : spec.members()) {
    const std::string advice = suggest(member.key(), {&key, 1});
    if (member.key() != key && advice.starts_with("did you mean"))
      member.refuse("is under an unknown key; " + advice);
  }
  return fallback;
}

int read_replicas(Field spec, Job::Kind kind) {
  if (kind == Job::Kind::pod) return 1;
  if (kind != Job::Kind::batch_job) return read_count(spec, "replicas", 1);
  if (spec["replicas"]) spec["replicas"].refuse("is not a field of a Job; use parallelism");
  return std::min(read_count(spec, "parallelism", 1), read_count(spec, "completions", INT32_MAX));
}

/// A label or annotation of the object or its template. It may be absent.
Field find_mark(Field object, Field pod, std::string_view key) {
  Field found = object["metadata"]["labels"][key];
  for (const Field holder : {object, pod}) {
    for (const std::string_view map : {"labels", "annotations"}) {
      const Field mark = holder["metadata"][map][key];
      if (mark.text().empty()) continue;
      if (!found.text().empty() && found.text() != mark.text()) {
        mark.refuse(fmt::format(R"(disagrees with "{:.80}" elsewhere in the object)", found.text()));
      }
      found = mark;
    }
  }
  return found;
}

void pin_to_node(std::string_view node, Constraints& constraints) {
  if (!constraints.node_affinity) constraints.node_affinity = NodeAffinity{{NodeTerm{}}};
  for (NodeTerm& term : constraints.node_affinity->terms) {
    term.fields.requirements.push_back({"metadata.name", Requirement::Operator::in, {std::string(node)}});
  }
}

bool repels_itself(const Pod& pod) {
  return std::ranges::any_of(pod.constraints.anti_affinity, [&](const PodTerm& term) {
    const bool own_space =
        std::ranges::count(term.namespaces, pod.space) > 0 ||
        (term.namespace_selector ? term.namespace_selector->requirements.empty() : term.namespaces.empty());
    return own_space && term.topology_key == "kubernetes.io/hostname" && term.selector &&
           term.selector->matches(pod.labels);
  });
}

void read_template(Field object, Field source, Job& job) {
  Pod& pod = job.pod;
  pod.space = namespace_of(object["metadata"]);
  pod.labels = source["metadata"]["labels"].labels();
  if (job.kind == Job::Kind::batch_job && !object["spec"]["manualSelector"].flag()) {
    for (const char* key : {"job-name", "batch.kubernetes.io/job-name"})
      pod.labels.try_emplace(key, job.name);
  }
  read_pod_spec(source, pod);
  if (const std::string_view node = source["spec"]["nodeName"].text(); !node.empty())
    pin_to_node(node, pod.constraints);
  job.one_per_node = repels_itself(pod);
}

std::vector<std::string> read_claim_templates(Field spec) {
  if (const Field start = spec["ordinals"]["start"]; start.integer(0) != 0) {
    start.refuse("is not supported; a StatefulSet's pods must be numbered from 0");
  }
  std::vector<std::string> names;
  for (const Field claim : spec["volumeClaimTemplates"].items())
    names.emplace_back(claim["metadata"]["name"].required_text());
  return names;
}

/// A slip in a key would let the job go where it must not. Objects from a cluster carry other keys of ours.
void refuse_slips(Field holder, const std::vector<std::string_view>& keys) {
  constexpr std::string_view prefix = "stowage/";
  std::vector<std::string_view> names(keys.size());
  std::ranges::transform(keys, names.begin(),
                         [&](std::string_view key) { return key.substr(prefix.size()); });
  for (const std::string_view map : {"labels", "annotations"}) {
    for (const Field mark : holder["metadata"][map].members()) {
      if (!mark.key().starts_with(prefix) || std::ranges::count(keys, mark.key()) > 0 ||
          mark.key() == divided_label)
        continue;
      const std::string advice = suggest(mark.key().substr(prefix.size()), names);
      if (advice.starts_with("did you mean")) mark.refuse("is under an unknown key; " + advice);
    }
  }
}

void read_reach(Field object, Field pod, const std::string& place, Job& job) {
  std::vector<std::string> keys;
  for (const JobField& field : job_fields()) {
    if (!field.annotation) continue;
    std::string& key = keys.emplace_back(fmt::format("stowage/{}", field.names.name));
    std::ranges::replace(key, '_', '-');
    const JsonValue value{JsonValue::Kind::string, std::string(find_mark(object, pod, key).text())};
    const std::string where = fmt::format("{}: {}", place, key);
    if (!value.text.empty()) field.read({value, where}, job);
  }
  keys.insert(keys.end(), {gang_mark, std::string(queue_label), std::string(partition_label)});
  refuse_slips(object, {keys.begin(), keys.end()});
  refuse_slips(pod, {keys.begin(), keys.end()});
  const Field spec = object["spec"];
  const bool has_own_tasks =
      spec["completionMode"].text() == "Indexed" || spec["completions"].integer(job.replicas) != job.replicas;
  if (job.reach.divisible && job.kind == Job::Kind::batch_job && has_own_tasks)
    spec["completions"].refuse(
        "cannot be divided between clusters: that needs a Job that is not Indexed, and whose completions "
        "equal its parallelism");
}

Job read_workload(Field object, const WorkloadType& type) {
  const Field metadata = object["metadata"];
  if (metadata["generateName"] && metadata["name"].text().empty()) {
    metadata["generateName"].refuse(
        "leaves the name to the API server, but a plan needs it; give metadata.name");
  }
  object.name_object(fmt::format("{} {}", type.name, full_name(ObjectKind::pod, metadata)));
  const Field spec = object["spec"];
  const Field source = type.kind == Job::Kind::pod ? object : spec["template"];
  if (!source) source.refuse("is missing");

  Job job{.name = std::string(metadata["name"].text()),
          .kind = type.kind,
          .replicas = read_replicas(spec, type.kind)};
  read_template(object, source, job);
  if (type.kind == Job::Kind::stateful_set) job.claim_templates = read_claim_templates(spec);
  job.queue = composed(find_mark(object, source, queue_label).text());
  job.label = composed(find_mark(object, source, partition_label).text());
  job.gang = find_mark(object, source, gang_mark).flag();
  read_reach(object, source, fmt::format("{} {}", type.name, job.name), job);
  job.manifest = manifest_to_create(object.json(), type.api_version, type.name);
  return job;
}

/// `api_version` and `kind` are what a typed list says of its items.
void read_value(Field value, std::string_view api_version, std::string_view kind, std::vector<Job>& jobs,
                BesideJobs& beside) {
  if (!value.is_list()) {
    api_version = value["apiVersion"].text(kind.empty() ? "" : api_version);
    kind = value["kind"].text(kind);
  }
  if (value.is_list() || (kind.ends_with("List") && !value["spec"])) {
    if (!value.is_list()) kind.remove_suffix(4);
    int position = 0;
    for (const Field item : value.is_list() ? value.items() : value["items"].items()) {
      item.name_object(fmt::format("item {}", ++position));
      read_value(item, api_version, kind, jobs, beside);
    }
    return;
  }
  const WorkloadType* type = type_of(value, api_version, kind);
  if (const std::string mark = type == nullptr ? "" : mark_of_no_install(value); !mark.empty()) {
    beside.not_installed.push_back(
        fmt::format("{} {} ({})", kind, value["metadata"]["name"].text("with no name"), mark));
  } else if (type != nullptr && !is_part_of_another(value, type->kind)) {
    jobs.push_back(read_workload(value, *type));
    const Field spec = type->kind == Job::Kind::pod ? value["spec"] : value["spec"]["template"]["spec"];
    const std::string_view priority_class = spec["priorityClassName"].text();
    if (!priority_class.empty() && jobs.back().pod.priority == 0)
      beside.class_of_job[jobs.size() - 1] = priority_class;
  } else if (kind == "PriorityClass") {
    beside.priorities[std::string(value["metadata"]["name"].required_text())] =
        value["value"].integer(0, INT32_MIN);
  } else {
    beside.skipped.push_back(fmt::format("{} {}", kind, value["metadata"]["name"].text("with no name")));
  }
}

}  // namespace

void read_workloads(Field value, std::vector<Job>& jobs, BesideJobs& beside) {
  read_value(value, "", "", jobs, beside);
}

}  // namespace stowage
