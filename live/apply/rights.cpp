#include "live/apply/rights.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cluster/input_error.hpp"
#include "live/client/members.hpp"

namespace stowage {

bool has_right(const PatientApi& api, const std::string& verb, const std::string& resource,
               const std::string& subresource, const std::string& group) {
  const nlohmann::json review = {
      {"apiVersion", "authorization.k8s.io/v1"},
      {"kind", "SelfSubjectAccessReview"},
      {"spec",
       {{"resourceAttributes",
         {{"verb", verb}, {"group", group}, {"resource", resource}, {"subresource", subresource}}}}}};
  const nlohmann::json answer =
      api.send({"POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review.dump()}).json();
  return member(member(answer, "status"), "allowed") == true;
}

void require_rights(const PatientApi& api, const Plan& plan) {
  struct Right {
    bool needed;
    const char* verb;
    const char* resource;
    std::string subresource;
  };
  const bool evicts = std::ranges::any_of(plan.waves, [](const Wave& wave) {
    return std::ranges::any_of(wave, [](const Move& move) { return !move.from.empty(); });
  });
  const std::vector<Right> rights = {{true, "watch", "pods"},
                                     {true, "get", "pods"},
                                     {true, "patch", "pods"},
                                     {true, "patch", "pods", "status"},
                                     {evicts, "create", "pods", "eviction"},
                                     {!plan.release.empty(), "get", "nodes"},
                                     {!plan.release.empty(), "patch", "nodes"},
                                     {!plan.cleanup.empty(), "delete", "pods"}};
  std::vector<std::string> missing;
  for (const auto& [needed, verb, resource, subresource] : rights) {
    if (needed && !has_right(api, verb, resource, subresource))
      missing.push_back(
          fmt::format("{} {}{}{}", verb, resource, subresource.empty() ? "" : "/", subresource));
  }
  if (missing.empty()) return;
  throw InputError(
      fmt::format("the credentials may not {} in all namespaces; deploy/ has the roles that apply needs",
                  fmt::join(missing, ", ")));
}

}  // namespace stowage
