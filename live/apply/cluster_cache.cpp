#include "live/apply/cluster_cache.hpp"

#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "formats/kubernetes/assemble.hpp"

namespace stowage {

ClusterCache::ClusterCache(const Connection& connection, Use use) : client_(connection), use_(use) {}

ObjectStore& ClusterCache::store_of(const Collection& collection) {
  return stores_.try_emplace(collection.path(), client_, collection).first->second;
}

/// Returns the stores that are current. That of a kind which may no longer be listed is not among them.
std::vector<ObjectStore*> ClusterCache::refresh(const std::function<void(const std::string&)>& warn,
                                                void (ObjectStore::*update)()) {
  std::vector<ObjectStore*> current;
  const auto refresh_store = [&](const Collection& served) {
    ObjectStore& store = store_of(served);
    (store.*update)();
    current.push_back(&store);
  };
  for (const Collection& collection : snapshot_collections()) list_if_served(collection, refresh_store, warn);
  return current;
}

/// The kinds that were not served, or were forbidden, are asked for again only now and then.
std::vector<ObjectStore*> ClusterCache::follow(const std::function<void(const std::string&)>& warn) {
  std::vector<ObjectStore*> stores = std::exchange(followed_, {});
  const auto now = std::chrono::steady_clock::now();
  if (stores.empty() || now - kinds_sought_ > std::chrono::hours(1)) {
    stores = refresh(warn, &ObjectStore::follow);
    kinds_sought_ = now;
  } else {
    for (ObjectStore* store : stores) store->follow();
  }
  return followed_ = std::move(stores);
}

LiveState ClusterCache::read(Freshness freshness) {
  const std::string origin = "the snapshot of " + client_.server();
  Inventory inventory{.files = {origin}};
  const auto warn = [&](const std::string& warning) {
    inventory.warnings.push_back(fmt::format("When {} was taken: {}", origin, warning));
  };
  JsonParser parser(origin);
  std::string text;
  const auto parse = [&](const std::string& name, const StoredObject& object) {
    text = object.unmarked_item.empty() ? object.item : object.unmarked_item;
    return parser.parse(text, name);
  };
  LiveState state;
  std::unique_lock lock(mutex_);
  for (ObjectStore* store : freshness == Freshness::proven ? refresh(warn) : follow(warn)) {
    const ObjectKind kind = store->collection().kind;
    if (kind != ObjectKind::other) inventory.listed.insert(kind);
    for (auto& [name, object] : store->objects()) {
      if (kind == ObjectKind::other) {
        if (!object.item.empty()) inventory.add_other(parse(name, object));
        continue;
      }
      if (!object.parsed)
        object.parsed = std::make_unique<ParsedObject>(parse_object(kind, parse(name, object)));
      if (use_ == Use::states) std::string().swap(object.item);
      inventory.add(*object.parsed);
      if (kind == ObjectKind::budget) state.budgets[object.parsed->name] = object.budget;
      if (!object.unmarked_item.empty()) state.marked_nodes.insert(name);
    }
  }
  lock.unlock();
  state.snapshot = assemble_snapshot(std::move(inventory), state.warnings);
  for (std::string& warning : state.warnings) warning = printable(warning);
  return state;
}

void ClusterCache::add_to(SnapshotDraft& draft) {
  if (use_ != Use::states_and_files) throw std::logic_error("this cache does not keep the text of objects");
  const std::scoped_lock lock(mutex_);
  for (ObjectStore* store : refresh([&](const std::string& warning) { draft.warn(warning); })) {
    for (const auto& [name, object] : store->objects()) {
      if (!object.item.empty()) draft.add(object.item);
    }
    if (const std::string none = store->collection().empty_list(); store->objects().empty() && !none.empty())
      draft.add(none);
  }
  draft.commit();
}

std::unique_ptr<ObjectStore::Subscription> ClusterCache::subscribe_to_pods(const Watcher::Handler& handler) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<ObjectStore::Subscription> subscription;
  list_if_served(snapshot_collections().front(),
                 [&](const Collection& pods) { subscription = store_of(pods).subscribe(handler); }, {});
  return subscription;
}

}  // namespace stowage
