#include "formats/kubernetes/requests.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace stowage {
namespace {

using Quantities = std::map<std::string_view, Quantity>;
using Statuses = std::map<std::string_view, Field>;

Quantities read_quantities(Field map) {
  Quantities quantities;
  for (const Field member : map.members()) {
    const Quantity quantity = member.quantity();
    if (!quantity.amount(member.key(), Rounding::kubernetes)) member.refuse("is too large");
    quantities.emplace_hint(quantities.end(), member.key(), quantity);
  }
  return quantities;
}

Resources rounded(const Quantities& quantities, Field whole) {
  Resources resources;
  for (const auto& [name, quantity] : quantities) {
    const auto amount = quantity.amount(name, Rounding::kubernetes);
    if (!amount) whole.refuse(fmt::format("asks for too large a total of {}", name));
    if (*amount > 0) resources.emplace_hint(resources.end(), name, *amount);
  }
  return resources;
}

void add(Quantities& total, const Quantities& more) {
  for (const auto& [name, quantity] : more) total[name] += quantity;
}

void raise(Quantities& total, const Quantities& floor) {
  for (const auto& [name, quantity] : floor) {
    Quantity& current = total[name];
    current = std::max(current, quantity);
  }
}

/// While a resize is under way, the node holds the most of what was asked for, granted and applied.
void raise_to_status(Quantities& requests, Field status) {
  raise(requests, read_quantities(status["allocatedResources"]));
  raise(requests, read_quantities(status["resources"]["requests"]));
}

Quantities container_requests(Field container, const Statuses& statuses) {
  const Field resources = container["resources"];
  Quantities requests = read_quantities(resources["requests"]);
  for (const Field limit : resources["limits"].members()) {
    if (!requests.contains(limit.key())) requests.emplace(limit.key(), limit.quantity());
  }
  const auto status = statuses.find(container["name"].text());
  if (status != statuses.end()) raise_to_status(requests, status->second);
  return requests;
}

void apply_pod_level(Quantities& total, Field resources, Field status) {
  Quantities requests = read_quantities(resources["requests"]);
  for (const auto& [name, limit] : read_quantities(resources["limits"])) {
    if (!total.contains(name) || name.starts_with("hugepages-")) requests.emplace(name, limit);
  }
  Quantities resized;
  raise_to_status(resized, status);
  for (const auto& [name, quantity] : requests) {
    if (name == "cpu" || name == "memory" || name.starts_with("hugepages-")) {
      total[name] = std::max(quantity, resized[name]);
    }
  }
}

}  // namespace

Resources read_resources(Field quantities) { return rounded(read_quantities(quantities), quantities); }

bool is_sidecar(Field init_container) { return init_container["restartPolicy"].text() == "Always"; }

Resources effective_requests(Field spec, Field status) {
  Statuses statuses;
  for (const std::string_view list : {"containerStatuses", "initContainerStatuses"}) {
    for (const Field each : status[list].items()) statuses.emplace(each["name"].text(), each);
  }

  Quantities total;
  Quantities start_up;
  for (const Field container : spec["initContainers"].items()) {
    if (is_sidecar(container)) {
      add(total, container_requests(container, statuses));
    } else {
      Quantities with_sidecars = container_requests(container, {});
      add(with_sidecars, total);
      raise(start_up, with_sidecars);
    }
  }
  const std::vector<Field> containers = spec["containers"].items();
  if (containers.empty()) spec["containers"].refuse("is missing");
  for (const Field container : containers) {
    if (!container) container.refuse("is empty");
    add(total, container_requests(container, statuses));
  }
  raise(total, start_up);
  if (const Field resources = spec["resources"]) apply_pod_level(total, resources, status);
  add(total, read_quantities(spec["overhead"]));

  Resources requests = rounded(total, spec);
  requests["pods"] = 1000;
  return requests;
}

}  // namespace stowage
