#include "live/apply/controllers.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include <fmt/format.h>

#include "live/client/members.hpp"

namespace stowage {
namespace {

constexpr std::string_view stateful_set = "/StatefulSet/";
constexpr std::string_view replica_set = "/ReplicaSet/";

/// Its spec: null when it may not be read, and with no replicas when it has gone.
nlohmann::json spec_of(const PatientApi& api, std::string workload, std::string_view kind) {
  workload.replace(workload.find(kind), kind.size(), "/");
  ApiReply reply;
  api.persist([&] {
    reply = api.client().send(
        {.path =
             object_path("/apis/apps/v1", kind == stateful_set ? "statefulsets" : "replicasets", workload)});
  });
  if (reply.status == 404) return {{"replicas", 0}};
  return reply.ok() ? member(reply.json(), "spec") : nlohmann::json();
}

int ordinal_of(const std::string& pod) {
  int ordinal = 0;
  std::from_chars(pod.data() + pod.rfind('-') + 1, pod.data() + pod.size(), ordinal);
  return ordinal;
}

int first_ordinal(const nlohmann::json& spec) {
  const nlohmann::json& start = member(member(spec, "ordinals"), "start");
  return start.is_number_integer() ? start.get<int>() : 0;
}

}  // namespace

std::optional<std::string> pod_that_would_not_return(const PatientApi& api, const Snapshot& snapshot,
                                                     const std::vector<Wave>& waves) {
  std::set<std::string_view> placed;
  std::map<std::string, nlohmann::json> specs;
  for (const Wave& wave : waves) {
    for (const Move& move : wave) {
      if (move.from.empty()) placed.insert(move.pod);
      if (move.from.empty() || move.workload.find(stateful_set) == std::string::npos) continue;
      const std::string stem = move.pod.substr(0, move.pod.rfind('-') + 1);
      for (int ordinal = ordinal_of(move.pod) - 1; ordinal >= 0; --ordinal) {
        const std::string earlier = stem + std::to_string(ordinal);
        const auto found = snapshot.find_pod(earlier);
        if (placed.contains(earlier) ||
            (found && snapshot.pods[*found].ready && !snapshot.pods[*found].terminating()))
          continue;
        if (!specs.contains(move.workload)) specs[move.workload] = spec_of(api, move.workload, stateful_set);
        const nlohmann::json& spec = specs[move.workload];
        if (text_in(spec, "podManagementPolicy") == "Parallel" || ordinal < first_ordinal(spec)) break;
        return fmt::format(
            "{} would not come back: its StatefulSet starts pods in order, and {} is not Ready", move.pod,
            earlier);
      }
    }
  }
  return std::nullopt;
}

bool wants_no_replacement(const PatientApi& api, const PodMirror& pods, const Move& move) {
  const bool numbered = move.workload.find(stateful_set) != std::string::npos;
  if (!numbered && move.workload.find(replica_set) == std::string::npos) return false;
  const nlohmann::json spec = spec_of(api, move.workload, numbered ? stateful_set : replica_set);
  const nlohmann::json& wanted = member(spec, "replicas");
  if (!wanted.is_number_integer()) return false;
  if (numbered) return ordinal_of(move.pod) >= first_ordinal(spec) + wanted.get<int>();
  return std::ranges::count_if(pods.of(move.workload), &PodView::alive) >= wanted.get<int>();
}

}  // namespace stowage
