#include "live/apply/node_orders.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "live/lease.hpp"

namespace stowage {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NodeOrder, key, provider, plan, planned, instance_type, zone, spot, group,
                                   horizon, accepted, returning, node, uid, running_since)

std::string orders_text(const std::vector<NodeOrder>& orders) {
  return orders.empty() ? "" : nlohmann::json(orders).dump();
}

std::vector<NodeOrder> parse_orders(const std::string& text) {
  if (text.empty()) return {};
  try {
    return nlohmann::json::parse(text).get<std::vector<NodeOrder>>();
  } catch (const nlohmann::json::exception&) {
    throw InputError({.object = fmt::format("Lease {}", lease_name), .field = orders_key},
                     "is damaged; see by hand to the nodes that it names, and remove that annotation");
  }
}

std::string unsettled_orders_warning(const std::vector<NodeOrder>& orders) {
  if (orders.empty()) return "";
  std::vector<std::string> names;
  names.reserve(orders.size());
  for (const NodeOrder& order : orders) names.push_back(order.node.empty() ? order.key : order.node);
  return fmt::format(
      "an earlier apply asked for {}; `stowage apply --abort --provider {}` gives back what is unused",
      some_of(names), orders.front().provider);
}

}  // namespace stowage
