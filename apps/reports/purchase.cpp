#include "apps/reports/purchase.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "apps/text/wording.hpp"
#include "base/phrases.hpp"
#include "cluster/new_nodes.hpp"

namespace stowage {
namespace {

std::string marks_of(const NewNodeGroup& group) {
  std::vector<std::string_view> marks;
  if (group.spot) marks.emplace_back("spot");
  if (group.estimated) marks.emplace_back("allocatable is an estimate");
  return fmt::to_string(fmt::join(marks, ", "));
}

void add_group_table(Page& page, std::span<const NewNodeGroup> groups) {
  const Money money(false);
  const auto total = [](const NewNodeGroup& group) {
    return group.price.value_or(0) * static_cast<double>(group.nodes.size());
  };
  const auto or_dash = [](const std::string& text) { return text.empty() ? "-" : text; };
  const double largest = total(std::ranges::max(groups, {}, total));
  Rows rows = {{"nodes", "pool", "type", "zone", money.heading(), ""}};
  for (const NewNodeGroup& group : groups) {
    rows.push_back({std::to_string(group.nodes.size()), or_dash(group.pool), group.instance_type,
                    or_dash(group.zone), group.price ? money.cell(total(group), largest) : "-",
                    marks_of(group)});
  }
  page.table("rlllrl", std::move(rows));
}

std::string overlap_sentences(const Purchase& purchase, bool priced, Payback payback) {
  if (purchase.overlap_hours == 0) return "It releases no node, so there is no overlap to pay for.";
  std::string text =
      fmt::format("Old and new nodes overlap for about {}{}.", rough_time(purchase.overlap_hours),
                  priced ? fmt::format(", which costs {} once", sum_of_money(purchase.overlap_cost())) : "");
  if (payback == Payback::left_out) return text;
  return text + (purchase.payback_hours
                     ? fmt::format(" The saving pays that back in {}.", rough_time(*purchase.payback_hours))
                     : " The plan saves nothing, so that is not paid back.");
}

}  // namespace

std::vector<NewNodeGroup> new_node_groups(const Snapshot& snapshot, std::span<const Provision> provisions) {
  const NewNodes maker(snapshot);
  std::map<std::tuple<std::string, std::string, std::string, bool, bool, std::optional<double>>,
           std::vector<std::string>>
      names;
  for (const Provision& added : provisions) {
    const Node node = maker.node_for(added);
    names[{node.pool, node.instance_type, node.zone, added.spot, maker.type_of(added).estimated, node.price}]
        .push_back(added.node);
  }
  std::vector<NewNodeGroup> groups;
  groups.reserve(names.size());
  for (auto& [key, nodes] : names) {
    const auto& [pool, type, zone, spot, estimated, price] = key;
    groups.push_back({pool, type, zone, spot, estimated, price, std::move(nodes)});
  }
  return groups;
}

std::string description_of(const NewNodeGroup& group) {
  std::string text = group.instance_type;
  if (!group.zone.empty()) text += " in " + group.zone;
  if (!group.pool.empty()) text += ", in the pool " + group.pool;
  const std::string marks = marks_of(group);
  return marks.empty() ? text : fmt::format("{} ({})", text, marks);
}

void add_purchase(Page& page, std::span<const NewNodeGroup> groups, const Purchase& purchase,
                  Payback payback) {
  if (groups.empty()) return;
  const bool priced = std::ranges::all_of(groups, [](const auto& group) { return group.price.has_value(); });
  page.section(fmt::format("It adds {}{}:", counted(purchase.nodes, "node"),
                           priced ? ", for " + Money(false).words(purchase.price) : ""));
  add_group_table(page, groups);
  page.section(overlap_sentences(purchase, priced, payback));
  page.line("`stowage apply` needs a --provider for this plan, as it adds no node without one.");
}

Json group_json(const NewNodeGroup& group) {
  return Json::object({{"pool", Json::null_if_empty(group.pool)},
                       {"instance_type", group.instance_type},
                       {"zone", Json::null_if_empty(group.zone)},
                       {"spot", group.spot},
                       {"estimated", group.estimated},
                       {"count", static_cast<int>(group.nodes.size())},
                       {"nodes", Json::list(group.nodes)},
                       {"price_each", group.price ? Json(*group.price) : Json()},
                       {"monthly_price_each", Money(!group.price).monthly(group.price.value_or(0))}});
}

Json purchase_json(std::span<const NewNodeGroup> groups, const Purchase& purchase, Money money) {
  return Json::object({{"nodes", purchase.nodes},
                       {"price", purchase.price},
                       {"monthly_price", money.monthly(purchase.price)},
                       {"overlap_hours", purchase.overlap_hours},
                       {"overlap_cost", purchase.overlap_cost()},
                       {"payback_hours", purchase.payback_hours ? Json(*purchase.payback_hours) : Json()},
                       {"groups", Json::list(groups, group_json)}});
}

}  // namespace stowage
