#include "tests/live/rig/endpoint_watch.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "tests/live/rig/objects.hpp"
#include "tests/live/rig/watch_events.hpp"

namespace stowage::testing {

EndpointWatch::EndpointWatch(const ControlPlane& rig) : rig_(rig) {
  std::string version;
  const bool served = eventually([&] {
    const Json list = rig.get(shop_slices);
    version = text_at(list, "/metadata/resourceVersion");
    slices_.clear();
    for (const Json& slice : list.at("items")) note(slice, false);
    const Json services = rig.items(shop_services);
    return std::all_of(services.begin(), services.end(),
                       [&](const Json& service) { return ready_endpoints(name_of(service)) > 0; });
  });
  if (!served) throw std::runtime_error("some Service never had a ready endpoint");
  outages_.clear();
  thread_ = std::jthread([this, version](const std::stop_token& stop) { follow(stop, version); });
}

void EndpointWatch::note(const Json& slice, bool gone) {
  Slice seen{text_at(slice, "/metadata/labels/kubernetes.io~1service-name"),
             text_at(slice, "/metadata/resourceVersion")};
  for (const Json& endpoint : slice.value("endpoints", Json()))
    seen.ready += endpoint.value("/conditions/ready"_json_pointer, false) ? 1 : 0;
  const bool served = ready_endpoints(seen.service) > 0;
  slices_[name_of(slice)] = seen;
  if (gone) slices_.erase(name_of(slice));
  if (served && ready_endpoints(seen.service) == 0) outages_.insert(seen.service);
}

int EndpointWatch::ready_endpoints(const std::string& service) const {
  int ready = 0;
  for (const auto& [name, slice] : slices_) ready += slice.service == service ? slice.ready : 0;
  return ready;
}

void EndpointWatch::follow(const std::stop_token& stop, const std::string& version) {
  watch_events(rig_, shop_slices, version, stop, [&](const Json& slice, bool deleted) {
    const std::scoped_lock lock(mutex_);
    note(slice, deleted);
    ++changes_;
  });
  cut_ = true;
}

std::set<std::string> EndpointWatch::outages() {
  const bool caught_up = eventually([&] {
    const Json slices = rig_.items(shop_slices);
    const std::scoped_lock lock(mutex_);
    return cut_ || std::all_of(slices.begin(), slices.end(), [&](const Json& slice) {
             const auto known = slices_.find(name_of(slice));
             return known != slices_.end() &&
                    known->second.version == text_at(slice, "/metadata/resourceVersion");
           });
  });
  if (!caught_up || cut_) throw std::runtime_error("the watch on EndpointSlices missed some changes");
  const std::scoped_lock lock(mutex_);
  return outages_;
}

}  // namespace stowage::testing
