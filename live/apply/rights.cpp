#include "live/apply/rights.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cluster/input_error.hpp"
#include "live/client/members.hpp"

namespace stowage {

bool has_right(const PatientApi& api, const std::string& verb, const std::string& resource,
               const std::string& subresource, const std::string& group, const std::string& space) {
  const nlohmann::json review = {{"apiVersion", "authorization.k8s.io/v1"},
                                 {"kind", "SelfSubjectAccessReview"},
                                 {"spec",
                                  {{"resourceAttributes",
                                    {{"verb", verb},
                                     {"group", group},
                                     {"resource", resource},
                                     {"subresource", subresource},
                                     {"namespace", space}}}}}};
  const nlohmann::json answer =
      api.send({"POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review.dump()}).json();
  return member(member(answer, "status"), "allowed") == true;
}

void require_rights(const PatientApi& api, const std::vector<std::vector<NamedStep>>& steps, bool repairs) {
  struct Right {
    bool needed;
    const char* verb;
    const char* resource;
    std::string subresource;
    std::string group;
  };
  bool deletes = false;
  bool evicts = repairs;
  bool detaches = false;
  bool cordons = false;
  for (const std::vector<NamedStep>& wave : steps) {
    for (const NamedStep& step : wave) {
      switch (step.kind) {
        case StepKind::clear:
          deletes = true;
          break;
        case StepKind::stop:
          evicts = true;
          break;
        case StepKind::detach:
          evicts = detaches = true;
          break;
        case StepKind::start:  // Every apply needs the rights to steer, since it clears up after others.
          break;
        case StepKind::provision:
        case StepKind::release:
          cordons = true;
          break;
      }
    }
  }
  const std::vector<Right> rights = {{true, "watch", "pods"},
                                     {true, "get", "pods"},
                                     {true, "patch", "pods"},
                                     {true, "patch", "pods", "status"},
                                     {evicts, "create", "pods", "eviction"},
                                     {cordons, "get", "nodes"},
                                     {cordons, "patch", "nodes"},
                                     {deletes, "delete", "pods"},
                                     {detaches, "get", "replicasets", "", "apps"},
                                     {detaches, "get", "deployments", "", "apps"},
                                     {detaches, "list", "deployments", "", "apps"},
                                     {detaches, "list", "services"},
                                     {detaches, "list", "resourcequotas"}};
  std::vector<std::string> missing;
  for (const auto& [needed, verb, resource, subresource, group] : rights) {
    if (needed && !has_right(api, verb, resource, subresource, group))
      missing.push_back(
          fmt::format("{} {}{}{}", verb, resource, subresource.empty() ? "" : "/", subresource));
  }
  if (missing.empty()) return;
  throw InputError(
      fmt::format("the credentials may not {} in all namespaces; deploy/ has the roles that apply needs",
                  fmt::join(missing, ", ")));
}

}  // namespace stowage
