#include "live/providers/newcomers.hpp"

#include <algorithm>

#include "live/client/members.hpp"
#include "live/providers/objects.hpp"

namespace stowage {

nlohmann::json horizon_of(const std::vector<nlohmann::json>& objects) {
  std::string latest;
  std::vector<std::string> uids;
  for (const nlohmann::json& object : objects) {
    const std::string created = metadata_text(object, "creationTimestamp");
    if (created > latest) uids.clear();
    latest = std::max(latest, created);
    if (created == latest) uids.push_back(metadata_text(object, "uid"));
  }
  return {{"after", latest}, {"except", uids}};
}

bool is_newcomer(const nlohmann::json& object, const nlohmann::json& horizon) {
  const nlohmann::json& known = member(horizon, "except");
  return known.is_array() && metadata_text(object, "creationTimestamp") >= text_in(horizon, "after") &&
         std::count(known.begin(), known.end(), nlohmann::json(metadata_text(object, "uid"))) == 0;
}

}  // namespace stowage
