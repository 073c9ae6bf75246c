#include "service/operate/annotations.hpp"

#include <ctime>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "live/client/members.hpp"
#include "live/client/url.hpp"
#include "live/random_token.hpp"

namespace stowage::service {
namespace {

constexpr const char* paused_key = "stowage/paused";
constexpr const char* resumed_key = "stowage/resumed";

std::string namespace_path(const std::string& space) { return "/api/v1/namespaces/" + url_escaped(space); }

}  // namespace

Annotations read_annotations(const KubeClient& client, const std::string& space) {
  const ApiReply reply = client.send({.path = namespace_path(space)});
  if (reply.status == 404) return {};
  const nlohmann::json object = reply.json();
  const nlohmann::json& all = member(member(object, "metadata"), "annotations");
  Annotations found{printable(fmt::format("{:.200}", trimmed(text_in(all, paused_key)))),
                    text_in(all, resumed_key)};
  if (found.paused.empty() && all.contains(paused_key)) found.paused = "true";
  if (lower_case(found.paused) == "false") found.paused.clear();
  return found;
}

void annotate_as_paused(const KubeClient& client, const std::string& space, bool paused) {
  const std::string time = describe_time(std::time(nullptr));
  nlohmann::json patch;
  nlohmann::json& annotations = patch["metadata"]["annotations"];
  annotations[paused_key] = paused ? nlohmann::json("since " + time) : nlohmann::json();
  if (!paused) annotations[resumed_key] = fmt::format("{} {}", time, random_token(4));
  client.send({"PATCH", namespace_path(space), patch.dump(), merge_patch}).json();
}

}  // namespace stowage::service
