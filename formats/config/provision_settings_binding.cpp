#include "formats/config/provision_settings_binding.hpp"

#include <array>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "formats/config/selector_binding.hpp"

namespace stowage {
namespace {

constexpr auto known_architectures =
    std::to_array<std::string_view>({"amd64", "arm64", "arm", "ppc64le", "riscv64", "s390x"});

/// A list, or "a,b". An empty one would read as "none", and allow all.
bind::Member limit_names(std::string_view key, std::vector<std::string>& names, std::string_view meaning,
                         std::span<const std::string_view> known = {}) {
  const auto read = [&names, key, known](const JsonField& field) {
    const bool is_list = field.is(JsonValue::Kind::list) || field.is(JsonValue::Kind::null);
    for (const JsonField& item : is_list ? field.items() : std::vector{field}) {
      for (const std::string_view name : list_items(item.text(), ",; ")) {
        if (!known.empty() && !among(lower_case(name), known))
          item.fail("is not known; " + suggest(name, known));
        if (key == "zones" && name.find('*') != std::string_view::npos)
          item.fail("is a pattern; give whole names");
        names.push_back(known.empty() ? composed(name) : lower_case(name));
      }
    }
    if (names.empty() && key != "exclude_types")
      field.fail_key("is empty; list some names, or leave the key out");
  };
  const Schema name =
      known.empty() ? schema::matching(key == "zones" ? "^[^*]+$" : ".") : schema::one_of(known);
  const Schema list =
      schema::with(schema::literal(key == "exclude_types" ? R"({"type": ["array", "null"]})"
                                                          : R"({"type": "array", "minItems": 1})"),
                   "items", name);
  return bind::Member(key, {read, bind::list(names, bind::name).write, schema::either(list, name)}, meaning)
      .written_if(!names.empty());
}

/// One name, or "*" for any.
bind::Member limit_name(std::string_view key, std::string& name, std::string_view meaning) {
  Binding binding = bind::text(name);
  binding.read = [&name, read = binding.read](const JsonField& field) {
    read(field);
    name = name == "*" ? "" : composed(name);
    if (name.find('*') != std::string::npos) field.fail("is a pattern; give a whole name");
  };
  return bind::Member(key, binding, meaning).written_if(!name.empty());
}

bind::Member limit_count(std::string_view key, std::optional<int>& count, std::string_view meaning) {
  const auto bind_count = [](int& each) { return bind::whole(each, 0, 1'000'000); };
  return bind::Member(key, bind::optional(count, bind_count), meaning).written_if(count.has_value());
}

Binding bind_pool_limits(PoolLimits& limits) {
  return bind::object(
      {limit_name("pool", limits.pool, "Without it, or with *, the entry holds for each pool."),
       limit_names("types", limits.types, "Only these instance types. A * stands for any text, as in m6*."),
       limit_names("exclude_types", limits.exclude_types, "None of these."),
       limit_names("zones", limits.zones, "Only in these zones."),
       limit_names("architectures", limits.architectures, "Only these, as in kubernetes.io/arch.",
                   known_architectures),
       limit_count("max_nodes", limits.max_nodes, "The most nodes in the pool, old and new together."),
       limit_count("max_new_nodes", limits.max_new_nodes, "The most nodes that a plan adds to the pool.")});
}

Binding bind_paid_nodes(PaidNodes& paid) {
  const Binding entry =
      bind::object({limit_name("pool", paid.pool, "Nodes of this pool."),
                    limit_name("instance_type", paid.instance_type, "Nodes of this type."),
                    limit_name("zone", paid.zone, "Nodes in this zone."),
                    bind::Member("selector", bind::optional(paid.selector, bind_label_selector),
                                 "Nodes with these labels, as in owner=us. {} is every node.")
                        .written_if(paid.selector || paid == PaidNodes{}),
                    limit_count("nodes", paid.nodes, "At most so many of those.")});
  return bind::checked(entry, [&paid] {
    return paid == PaidNodes{} ? "names no nodes; give pool, instance_type, zone, selector or nodes" : "";
  });
}

}  // namespace

Binding bind_provision_settings(ProvisionSettings& provision) {
  constexpr bind::Range up_to_a_day{0, 86'400, bind::Suffix::duration};
  constexpr bind::Range discounts{0, 0.99, bind::Suffix::percent,
                                  R"(99(\.0+)?|(9[0-8]|[0-8]?[0-9])(\.[0-9]+)?)"};
  return bind::object(
      {{"pools", bind::list(provision.pools, bind_pool_limits),
        "What may be bought. A pool obeys each entry that it falls under."},
       {"spot_share", bind::number(provision.spot_share, bind::zero_to_one),
        "The most of the kept nodes' cpu that may be spot. With 0, no spot node is bought."},
       {"spot_risk", bind::number(provision.spot_risk, bind::zero_to_one),
        "With a spot_share, each spot node's health is lower by this share."},
       {"discount", bind::number(provision.discount, discounts), "Off the catalog's on-demand prices."},
       {"paid", bind::list(provision.paid, bind_paid_nodes),
        "Nodes that are reserved or owned, so that releasing them saves nothing."},
       {"node_start_seconds", bind::number(provision.node_start_seconds, up_to_a_day),
        "How long a new node takes to be Ready, for the estimate of the overlap."},
       {"wave_seconds", bind::number(provision.wave_seconds, up_to_a_day),
        "How long a wave takes beside the start-up of its slowest pod, for the same."}});
}

}  // namespace stowage
