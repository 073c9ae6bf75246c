#include "live/apply/node_removal.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <set>

#include <fmt/format.h>
#include <xxhash.h>

#include "live/apply/cordons.hpp"
#include "live/apply/node_changes.hpp"
#include "live/apply/node_readiness.hpp"
#include "live/client/members.hpp"
#include "live/providers/objects.hpp"

namespace stowage {
namespace {

using nlohmann::json;

constexpr const char* removing_mark = "stowage/removing";

std::string machine_digest(const json& node) {
  const std::string text =
      fmt::format("{} {} {}", metadata_text(node, "name"), metadata_text(node, "uid"), provider_id_of(node));
  return fmt::format("{:016x},", XXH3_64bits(text.data(), text.size()));
}

bool is_closed(const json& node) { return member(member(node, "spec"), "unschedulable") == true; }

}  // namespace

std::string machines_of(const PatientApi& api, const std::vector<std::string>& nodes) {
  std::string machines;
  for (const std::string& name : nodes) {
    const json node = fetch_object(api, object_path("/api/v1", "nodes", name));
    if (!node.is_null()) machines += machine_digest(node);
  }
  return machines;
}

std::vector<Blocker> unremovable_nodes(const PatientApi& api, Provider& provider,
                                       const std::vector<std::string>& nodes) {
  std::vector<Blocker> blockers;
  for (const std::string& name : nodes) {
    const json node = fetch_object(api, object_path("/api/v1", "nodes", name));
    try {
      if (!node.is_null() && !is_being_deleted(node)) provider.check_removal(node);
    } catch (const ProviderRefusal& refusal) {
      blockers.push_back({name, "", "provider", refusal.what()});
    }
  }
  return blockers;
}

std::vector<std::string> nodes_being_removed(const PatientApi& api) {
  return nodes_where(api, "/api/v1/nodes?fieldSelector=spec.unschedulable%3Dtrue", [](const json& node) {
    // Another's cordon may have followed the lifting of ours.
    return !annotation_of(node, removing_mark).empty() && !is_being_deleted(node) &&
           !is_set_by_another(node, {"spec", "unschedulable"});
  });
}

json close_for_good(const PatientApi& api, const std::string& node, const std::string& machines,
                    const Snapshot& snapshot) {
  json seen;
  change_node(api, node, [&](const json& object) {
    seen = nullptr;
    if (is_being_deleted(object)) return json();
    if (machines.find(machine_digest(object)) == std::string::npos)
      throw ProviderRefusal("it is another machine than the one that had this name");
    if (!is_closed(object)) throw ProviderRefusal("its cordon has been lifted");
    if (const std::string pod = occupant_of(api, node, snapshot); !pod.empty())
      throw ProviderRefusal("it holds " + pod);
    seen = object;
    return json{{"metadata", {{"annotations", {{removing_mark, "true"}, {cordon_mark, nullptr}}}}}};
  });
  return seen;
}

std::vector<std::string> refusals_of(const Provider& provider, std::size_t count,
                                     const std::function<void(std::size_t)>& work) {
  std::vector<std::string> refusals(count);
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t each = next++; each < count; each = next++) {
      try {
        work(each);
      } catch (const ProviderRefusal& refusal) {
        refusals[each] = refusal.what();
      }
    }
  };
  std::vector<std::future<void>> others;
  while (provider.is_slow() && others.size() + 1 < std::min<std::size_t>(count, most_calls_at_once))
    others.push_back(std::async(std::launch::async, take_turns));
  take_turns();
  for (std::future<void>& other : others) other.get();
  return refusals;
}

void remove_nodes(const PatientApi& api, Provider& provider, const std::vector<std::string>& nodes,
                  const std::string& machines, const Snapshot& snapshot,
                  const std::function<void()>& before_each, std::vector<std::string>& removed,
                  std::vector<Blocker>& not_removed) {
  // One that is half removed may stand in the way of the others.
  std::vector<std::string> ordered = nodes;
  const std::vector<std::string> begun = nodes_being_removed(api);
  std::ranges::stable_partition(ordered,
                                [&](const std::string& node) { return std::ranges::count(begun, node) > 0; });
  std::mutex mutex;
  const std::vector<std::string> refusals = refusals_of(provider, ordered.size(), [&](std::size_t each) {
    const std::string& name = ordered[each];
    before_each();
    for (const Blocker& blocker : unremovable_nodes(api, provider, {name}))
      throw ProviderRefusal(blocker.detail);
    if (const json node = close_for_good(api, name, machines, snapshot); !node.is_null())
      provider.remove(node);
    const std::scoped_lock lock(mutex);
    removed.insert(std::ranges::lower_bound(removed, name), name);
  });
  for (std::size_t each = 0; each < ordered.size(); ++each) {
    if (!refusals[each].empty()) not_removed.push_back({ordered[each], "", "provider", refusals[each]});
  }
}

}  // namespace stowage
