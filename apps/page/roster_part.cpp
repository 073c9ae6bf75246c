#include "apps/page/roster_part.hpp"

#include <algorithm>
#include <functional>

#include "apps/page/part_writer.hpp"
#include "apps/text/json.hpp"
#include "base/sorted_set.hpp"

namespace stowage {
namespace {

/// By pod: whether any plan moves it.
std::vector<bool> moved_pods(std::size_t pods, std::span<const PlanSteps> plans) {
  std::vector<bool> moved(pods);
  for (const PlanSteps& plan : plans) {
    for (const auto& wave : plan.waves) {
      for (const auto& step : wave) moved.at(step.pod) = true;
    }
  }
  return moved;
}

/// The 16 bytes of a UUID as Kubernetes spells it. Empty for any other text.
std::string uuid_bytes(std::string_view uid) {
  constexpr std::string_view shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  constexpr std::string_view digits = "0123456789abcdef";
  if (uid.size() != shape.size()) return "";
  std::string bytes;
  std::size_t count = 0;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] == '-' && uid[i] == '-') continue;
    const std::size_t digit = digits.find(uid[i]);
    if (shape[i] == '-' || digit == std::string_view::npos) return "";
    if (count++ % 2 == 0) bytes += '\0';
    bytes.back() = static_cast<char>(bytes.back() * digits.size() + digit);
  }
  return bytes;
}

struct PackedUids {
  std::vector<std::int32_t>
      forms;  ///< By pod: 0 for none, 1 for the next of `uuids`, 2 for the next of `others`.
  std::string uuids;
  std::vector<std::string_view> others;

  void add(std::string_view uid) {
    const std::string bytes = uuid_bytes(uid);
    uuids += bytes;
    if (bytes.empty() && !uid.empty()) others.push_back(uid);
    const std::int32_t form = bytes.empty() ? 2 : 1;
    forms.push_back(uid.empty() ? 0 : form);
  }
};

/// Sorted, as a plan's replica counts are, and starting with "".
std::vector<std::string_view> workloads_of(const Roster& roster) {
  std::vector<std::string_view> workloads = {""};
  for (const Roster::Entry& pod : roster.pods) workloads.emplace_back(pod.workload);
  make_sorted_set(workloads);
  return workloads;
}

}  // namespace

std::string roster_part(const Roster& roster, std::span<const PlanSteps> plans) {
  const std::vector<bool> moved = moved_pods(roster.pods.size(), plans);
  const std::vector<std::string_view> workloads = workloads_of(roster);
  std::vector<std::string_view> names;
  std::vector<std::int32_t> workload;
  std::vector<std::int32_t> home;
  std::vector<std::int32_t> terminating;
  std::vector<std::string_view> owners(workloads.size());
  PackedUids uids;
  for (std::size_t i = 0; i < roster.pods.size(); ++i) {
    const Roster::Entry& pod = roster.pods[i];
    names.emplace_back(pod.name);
    uids.add(moved[i] ? pod.uid : std::string_view());
    const auto found = std::ranges::lower_bound(workloads, std::string_view(pod.workload));
    workload.push_back(static_cast<std::int32_t>(found - workloads.begin()));
    if (!pod.workload.empty()) owners[workload.back()] = pod.family;
    home.push_back(pod.node);
    terminating.push_back(pod.terminating ? 1 : 0);
  }
  PartWriter part;
  part.bytes(Json::object({{"names", Json::list(names, std::identity())},
                           {"workloads", Json::list(workloads, std::identity())},
                           {"owners", Json::list(owners, std::identity())},
                           {"other_uids", Json::list(uids.others, std::identity())}})
                 .text());
  part.series(workload);
  part.changes(home);
  part.column(terminating);
  part.column(uids.forms);
  part.bytes(uids.uuids);
  return part.packed();
}

}  // namespace stowage
