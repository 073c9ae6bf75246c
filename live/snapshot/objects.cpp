#include "live/snapshot/objects.hpp"

namespace stowage {
namespace {

std::size_t add_collection(const KubeClient& client, const Collection& collection, SnapshotDraft& draft) {
  std::size_t count = 0;
  const auto add = [&](nlohmann::json& object) {
    const std::string item = collection.item_for(object);
    if (item.empty()) return;
    draft.add(item);
    ++count;
  };
  const auto start_over = [&] {
    draft.roll_back();
    count = 0;
  };
  try {
    client.list(collection.path(), add, start_over);
  } catch (const ApiError&) {
    start_over();
    throw;
  }
  if (const std::string none = collection.empty_list(); count == 0 && !none.empty()) draft.add(none);
  draft.commit();
  return count;
}

}  // namespace

std::map<ObjectKind, std::size_t> add_objects(const KubeClient& client, SnapshotDraft& draft) {
  std::map<ObjectKind, std::size_t> counts;
  for (const Collection& collection : collections_of_a_file()) {
    list_if_served(
        collection,
        [&](const Collection& served) { counts[served.kind] += add_collection(client, served, draft); },
        [&](const std::string& warning) { draft.warn(warning); });
  }
  return counts;
}

}  // namespace stowage
