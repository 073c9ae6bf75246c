#include "live/apply/object_store.hpp"

#include <algorithm>
#include <utility>

#include "live/apply/autoscaler_marks.hpp"
#include "live/apply/rights.hpp"
#include "live/client/members.hpp"
#include "live/client/url.hpp"

namespace stowage {
namespace {

using nlohmann::json;

/// Up to so many objects are fetched one by one. For more, a whole listing is quicker.
std::size_t most_fetched_singly(std::size_t held) { return 2 + held / 200; }

std::string key_of(const json& object) {
  const json& metadata = member(object, "metadata");
  const std::string space = text_in(metadata, "namespace");
  return (space.empty() ? "" : space + "/") + text_in(metadata, "name");
}

/// Moves an object over if it is at exactly this version.
bool take_if_at(const std::string& name, std::string_view version, ObjectStore::Objects& from,
                ObjectStore::Objects& to) {
  const auto found = from.find(name);
  if (version.empty() || found == from.end() || found->second.version != version) return false;
  to.insert(to.end(), from.extract(found));
  return true;
}

}  // namespace

BudgetStatus budget_status(const json& budget) {
  const json& status = member(budget, "status");
  const int allowed = integer_in(status, "disruptionsAllowed");
  // The API server allows nothing until the controller has seen the latest spec.
  const bool seen =
      integer_in(status, "observedGeneration") >= integer_in(member(budget, "metadata"), "generation");
  return {seen ? allowed : 0,
          std::max(allowed, integer_in(status, "expectedPods") - integer_in(status, "desiredHealthy"))};
}

ObjectStore::Subscription::~Subscription() {
  const std::scoped_lock lock(store_.mutex_);
  store_.subscriber_.reset();
}

ObjectStore::ObjectStore(const KubeClient& client, const Collection& collection)
    : client_(client), collection_(collection) {}

StoredObject ObjectStore::stored(json& object) const {
  StoredObject result{.version = text_in(member(object, "metadata"), "resourceVersion")};
  if (collection_.kind == ObjectKind::budget) result.budget = budget_status(object);
  if (collection_.kind == ObjectKind::node) {
    if (json node = object; hide_marks(node)) result.unmarked_item = collection_.item_for(node);
  }
  result.item = collection_.item_for(object);
  result.item.shrink_to_fit();
  return result;
}

std::string ObjectStore::list_whole(const Watcher::Handler* listener) {
  Objects current;
  const auto begin = [&] {
    objects_.merge(current);
    current.clear();
    if (listener != nullptr) listener->begin_list();
  };
  const auto take = [&](json& object) {
    if (listener != nullptr) listener->listed(object);
    const std::string name = key_of(object);
    if (!take_if_at(name, text_in(member(object, "metadata"), "resourceVersion"), objects_, current))
      current[name] = stored(object);
  };
  begin();
  std::string version = client_.list(collection_.path(), take, begin);
  objects_ = std::move(current);
  listed_ = true;
  return version;
}

/// This needs no right but that to list. An object that has gone since is rightly left out. False when the
/// server refuses, which says nothing of the collection as a whole.
bool ObjectStore::list_by_name(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const std::size_t slash = name.find('/');
    const std::string path = collection_.path(slash == std::string::npos ? "" : name.substr(0, slash));
    const auto take = [&](json& object) {
      if (key_of(object) == name) objects_[name] = stored(object);
    };
    try {
      client_.list(path + "?fieldSelector=" + url_escaped("metadata.name=" + name.substr(slash + 1)), take,
                   {});
    } catch (const ApiError& error) {
      if (error.transient()) throw;
      return false;
    }
  }
  return true;
}

/// Leaves only the objects that a listing of versions vouches for, and returns its resourceVersion.
std::string ObjectStore::keep_what_is_current(std::vector<std::string>& missing) {
  // Set aside, since the watch may overwrite them with versions later than the listing's.
  std::unique_lock lock(mutex_);
  Objects earlier = std::exchange(delivered_, {});
  removed_.clear();
  has_gap_ = false;
  lock.unlock();

  std::vector<std::pair<std::string, std::string>> versions;
  std::string listed_at = client_.list_versions(
      collection_.path(),
      [&](std::string name, std::string_view version) { versions.emplace_back(std::move(name), version); },
      [&] { versions.clear(); });

  Objects current;
  lock.lock();
  for (const auto& [name, version] : versions) {
    if (!take_if_at(name, version, objects_, current) && !take_if_at(name, version, earlier, current) &&
        !take_if_at(name, version, delivered_, current))
      missing.push_back(name);
  }
  objects_ = std::move(current);
  return listed_at;
}

bool ObjectStore::may_watch() {
  try {
    if (!may_watch_) {
      may_watch_ = has_right(PatientApi(client_, Seconds(0), nullptr), "watch",
                             std::string(collection_.resource), "", std::string(collection_.group));
    }
  } catch (const ApiError& error) {
    if (!error.transient()) may_watch_ = false;
  }
  return may_watch_.value_or(false);
}

void ObjectStore::watch_from(const std::string& version) {
  using Handler = Watcher::Handler;
  const auto tell = [this](auto Handler::* function, auto&... values) {
    const std::scoped_lock lock(mutex_);
    if (subscriber_) ((*subscriber_).*function)(values...);
  };
  const auto deliver = [this, tell](auto Handler::* function, json& object) {
    tell(function, object);
    const std::string name = key_of(object);
    StoredObject latest = stored(object);
    const std::scoped_lock lock(mutex_);
    delivered_[name] = std::move(latest);
    removed_.erase(name);
  };
  const auto note_gap = [this, tell](auto Handler::* function) {
    tell(function);
    const std::scoped_lock lock(mutex_);
    has_gap_ = true;
  };
  watcher_.reset();
  delivered_.clear();
  removed_.clear();
  Handler handler{.begin_list = [note_gap] { note_gap(&Handler::begin_list); },
                  .listed = [deliver](json& object) { deliver(&Handler::listed, object); },
                  .end_list = [note_gap] { note_gap(&Handler::end_list); },
                  .changed = [deliver](json& object) { deliver(&Handler::changed, object); },
                  .removed =
                      [this, tell](json& object) {
                        tell(&Handler::removed, object);
                        const std::scoped_lock lock(mutex_);
                        delivered_.erase(key_of(object));
                        removed_.insert(key_of(object));
                      },
                  .listed_at = [tell](const std::string& at) { tell(&Handler::listed_at, at); }};
  watcher_.emplace(client_, collection_.path(), std::move(handler), version);
}

void ObjectStore::refresh() {
  // Without a watch, a collection that changes would be listed twice each time.
  if (!listed_ || (!watcher_ && may_watch_ == false)) {
    list_whole();
    return;
  }
  is_torn_ = true;
  std::vector<std::string> missing;
  std::string version = keep_what_is_current(missing);
  if (missing.size() > most_fetched_singly(objects_.size()) || !list_by_name(missing)) version = list_whole();
  // Most collections seldom change, and are worth no connection until they do.
  if (!missing.empty() && !watcher_ && may_watch()) watch_from(version);
  is_torn_ = false;
}

void ObjectStore::follow() {
  if (!watcher_ && may_watch()) return watch_from(list_whole());
  const bool is_watching = watcher_ && !watcher_->trouble() && !is_torn_;
  std::unique_lock lock(mutex_);
  if (!is_watching || has_gap_) {
    lock.unlock();
    return refresh();
  }
  for (const std::string& name : std::exchange(removed_, {})) objects_.erase(name);
  for (auto& [name, object] : std::exchange(delivered_, {})) objects_[name] = std::move(object);
}

std::unique_ptr<ObjectStore::Subscription> ObjectStore::subscribe(const Watcher::Handler& handler) {
  watcher_.reset();
  const std::string version = list_whole(&handler);
  handler.listed_at(version);
  handler.end_list();
  auto subscription = std::make_unique<Subscription>(*this);
  subscriber_ = handler;
  watch_from(version);
  return subscription;
}

}  // namespace stowage
