#include "formats/kubernetes/requests.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "formats/kubernetes/times.hpp"

namespace stowage {
namespace {

using Quantities = std::map<std::string_view, Quantity>;

struct Statuses {
  std::map<std::string_view, Field> by_container;
  bool infeasible = false;  ///< The node has refused a resize, so the spec's amounts will never be held.
};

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
void apply_status(Quantities& requests, Field status, bool infeasible) {
  Quantities held = read_quantities(status["allocatedResources"]);
  raise(held, read_quantities(status["resources"]["requests"]));
  if (infeasible && !held.empty()) {
    requests.erase("cpu");
    requests.erase("memory");
  }
  raise(requests, held);
}

bool is_infeasible(Field status) {
  const auto pending = find_condition(status, "PodResizePending");
  return (pending ? (*pending)["reason"] : status["resize"]).text() == "Infeasible";
}

Quantities container_requests(Field container, const Statuses& statuses) {
  const Field resources = container["resources"];
  Quantities requests = read_quantities(resources["requests"]);
  for (const Field limit : resources["limits"].members()) {
    if (!requests.contains(limit.key())) requests.emplace(limit.key(), limit.quantity());
  }
  const auto status = statuses.by_container.find(container["name"].text());
  if (status != statuses.by_container.end()) apply_status(requests, status->second, statuses.infeasible);
  return requests;
}

/// What takes the place of the containers' `total`. It includes the overhead, as the pod's status does.
Quantities pod_level_requests(const Quantities& total, Field resources, const Quantities& overhead,
                              Field status) {
  Quantities requests = read_quantities(resources["requests"]);
  for (const auto& [name, limit] : read_quantities(resources["limits"])) {
    if (!total.contains(name) || name.starts_with("hugepages-")) requests.emplace(name, limit);
  }
  std::erase_if(requests, [](const auto& each) {
    return each.first != "cpu" && each.first != "memory" && !each.first.starts_with("hugepages-");
  });
  Quantities held = requests;
  add(held, overhead);
  apply_status(held, status, is_infeasible(status));
  std::erase_if(held, [&](const auto& each) { return !requests.contains(each.first); });
  return held;
}

Resources limits_of(Field holder) {
  Resources limits;
  for (const Field limit : holder["resources"]["limits"].members()) {
    const auto [value, problem] = Quantity::parse(scalar_in(limit));
    const auto amount = problem.empty() ? value.amount(limit.key(), Rounding::kubernetes) : std::nullopt;
    if (amount != 0) limits.emplace_hint(limits.end(), limit.key(), amount.value_or(max_amount));
  }
  return limits;
}

void add_limits(Resources& total, const Resources& more) {
  for (const auto& [name, amount] : more) total[name] = std::min(total[name] + amount, max_amount);
}

}  // namespace

Resources read_resources(Field quantities) { return rounded(read_quantities(quantities), quantities); }

bool is_sidecar(Field init_container) { return init_container["restartPolicy"].text() == "Always"; }

Resources effective_requests(Field spec, Field status) {
  Statuses statuses{.infeasible = is_infeasible(status)};
  for (const std::string_view list : {"containerStatuses", "initContainerStatuses"}) {
    for (const Field each : status[list].items()) statuses.by_container.emplace(each["name"].text(), each);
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
  const Quantities overhead = read_quantities(spec["overhead"]);
  const Quantities own =
      spec["resources"] ? pod_level_requests(total, spec["resources"], overhead, status) : Quantities{};
  add(total, overhead);
  for (const auto& [name, quantity] : own) total[name] = quantity;

  Resources requests = rounded(total, spec);
  requests["pods"] = 1000;
  return requests;
}

Resources effective_limits(Field spec) {
  Resources total;
  Resources start_up;
  for (const Field container : spec["initContainers"].items()) {
    Resources with_sidecars = total;
    add_limits(with_sidecars, limits_of(container));
    for (const auto& [name, amount] : with_sidecars) start_up[name] = std::max(start_up[name], amount);
    if (is_sidecar(container)) total = std::move(with_sidecars);
  }
  for (const Field container : spec["containers"].items()) add_limits(total, limits_of(container));
  for (const auto& [name, amount] : start_up) total[name] = std::max(total[name], amount);
  for (const auto& [name, amount] : limits_of(spec)) total[name] = amount;
  Resources overhead = read_resources(spec["overhead"]);
  std::erase_if(overhead, [&](const auto& each) { return !total.contains(each.first); });
  add_limits(total, overhead);
  return total;
}

bool is_resizing(Field status) {
  return status["resize"] || find_condition(status, "PodResizePending") ||
         find_condition(status, "PodResizeInProgress");
}

}  // namespace stowage
