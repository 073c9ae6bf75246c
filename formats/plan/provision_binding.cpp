#include "formats/plan/provision_binding.hpp"

#include "formats/document/resources_binding.hpp"

namespace stowage {
namespace {

Binding bind_hourly(std::optional<double>& price) {
  return bind::optional(price, [](double& each) { return bind::number(each, {0, 1e15}); });
}

Binding bind_promised_type(InstanceType& type) {
  return bind::object(
      {{"price", bind_hourly(type.price), "Per hour, on demand."},
       {"spot_price", bind_hourly(type.spot_price)},
       {"capacity", bind_resources(type.capacity), "As sold."},
       {"allocatable", bind_resources(type.allocatable), bind::Need::required, "What pods may use."},
       {"estimated", bind::flag(type.estimated), "Neither the catalog nor a node gave allocatable."},
       {"architecture", bind::text(type.architecture)},
       {"gpu_model", bind::text(type.gpu_model)}},
      bind::Unknown::ignore);
}

}  // namespace

Binding bind_provision(Provision& provision) {
  using bind::Need;
  Binding binding = bind::object(
      {{"node", bind::name(provision.node), Need::required,
        "Its name within the plan. The real node has another."},
       {"instance_type", bind::name(provision.instance_type), Need::required},
       {"zone", bind::text(provision.zone), "Null or absent for that of like."},
       {"like", bind::name(provision.like), Need::required,
        "A node of the snapshot, whose pool, labels, taints and DaemonSets it has."},
       {"wave", bind::whole(provision.wave, 1), "It exists from the start of this wave, counted from 1."},
       {"spot", bind::flag(provision.spot)},
       {"type", bind::optional(provision.type, bind_promised_type),
        "The catalog's row that the plan counted on. With it, the plan can be verified without the "
        "catalog."}},
      bind::Unknown::ignore);
  binding.read = [read = binding.read, &provision](const JsonField& field) {
    read(field);
    if (provision.type) provision.type->name = provision.instance_type;
  };
  return binding;
}

Binding bind_purchase(Purchase& purchase) {
  return bind::object({{"nodes", bind::whole(purchase.nodes), "How many the plan adds."},
                       {"price", bind::measured(purchase.price), "Of those, per hour."},
                       {"overlap_hours", bind::measured(purchase.overlap_hours),
                        "About how long they are paid for beside the nodes that they replace."},
                       {"payback_hours", bind::optional(purchase.payback_hours, bind::measured),
                        "How long the saving takes to pay for that. Null when there is no saving."}},
                      bind::Unknown::ignore);
}

}  // namespace stowage
