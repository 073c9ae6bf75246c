#include "formats/plan/creation_binding.hpp"

#include <array>

#include "formats/document/resources_binding.hpp"
#include "formats/plan/constraints_binding.hpp"
#include "formats/plan/manifest_binding.hpp"
#include "formats/plan/verbatim_bindings.hpp"

namespace stowage {
namespace {

constexpr auto controllers =
    std::to_array<std::string_view>({"none", "ReplicaSet", "StatefulSet", "Job", "other"});

/// The plan, its "creates" and the entry.
constexpr std::size_t levels_above_manifest = 3;

std::vector<bind::Member> pod_members(Pod& pod) {
  return {{"namespace", bind::text(pod.space)},
          {"workload", bind::text(pod.workload)},
          {"controller", bind::choice(pod.controller, controllers)},
          {"labels", bind::labels(pod.labels)},
          {"requests", bind_resources(pod.requests)},
          {"constraints", bind_constraints(pod.constraints),
           "What it asks of its place, besides room and volumes."},
          {"claims", bind::list(pod.claims, bind::name), "The volume claims that it mounts."},
          {"priority", bind::whole(pod.priority, std::numeric_limits<int>::min())}};
}

bool is_needless(const JsonValue& member) {
  return member.key != "names" && member.text.empty() && member.items.empty() &&
         (member.key != "manifest" || member.kind == JsonValue::Kind::null);
}

}  // namespace

Binding bind_creation(Creation& creation) {
  Binding whole =
      bind::object({{"job", bind::name(creation.job), bind::Need::required, "The job's name."},
                    {"names", bind::list(creation.names, bind::name), bind::Need::required,
                     "Its new pods, as the moves call them."},
                    {"pod", bind::sparse<Pod, pod_members>(creation.pod),
                     "What each is. What is empty or has its default value is left out."},
                    {"claim_templates", bind::list(creation.claim_templates, bind::name),
                     "A StatefulSet's. Each pod also uses the claim TEMPLATE-POD, if that is bound."},
                    {"manifest", bind_manifest(creation.manifest, max_document_depth - levels_above_manifest),
                     "The Kubernetes object to create, or that object as a string of JSON."}},
                   bind::Unknown::ignore);
  return {std::move(whole.read),
          [write = std::move(whole.write)] {
            JsonValue result = write();
            std::erase_if(result.items, is_needless);
            return result;
          },
          std::move(whole.schema)};
}

}  // namespace stowage
