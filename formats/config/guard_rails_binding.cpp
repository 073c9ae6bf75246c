#include "formats/config/guard_rails_binding.hpp"

#include <array>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "formats/config/choices.hpp"
#include "formats/config/selector_binding.hpp"

namespace stowage {
namespace {

using bind::Member;

constexpr int most_counted = 1'000'000;

/// A list, or "a,b". An empty one would widen its scope to all pods, and a pattern would match none.
Member scope_names(std::string_view key, std::vector<std::string>& names, std::string_view meaning) {
  const auto read = [&names](const JsonField& field) {
    if (field.is(JsonValue::Kind::list) || field.is(JsonValue::Kind::null)) {
      bind::list(names, bind::name).read(field);
    } else {
      for (const std::string_view name : list_items(field.text(), ",;")) names.emplace_back(name);
    }
    if (names.empty()) field.fail_key("is empty; list some names, or leave the key out");
    for (std::string& name : names) {
      name = composed(name);
      if (name.find('*') != std::string::npos)
        field.fail_key(fmt::format("\"{:.80}\" is a pattern; give whole names, or use a selector", name));
    }
  };
  const Schema name = schema::matching("^[^*]+$");
  const Schema list = schema::with(schema::literal(R"({"type": "array", "minItems": 1})"), "items", name);
  return Member(key, {read, bind::list(names, bind::name).write, schema::either(list, name)}, meaning)
      .written_if(!names.empty());
}

std::vector<Member> scope_members(PodScope& scope) {
  const Binding selector{
      [&scope](const JsonField& field) { bind_label_selector(scope.selector.emplace()).read(field); },
      [&scope] {
        Selector written = scope.selector.value_or(Selector{});
        return bind_label_selector(written).write();
      },
      bind::schema_of<Selector>(bind_label_selector)};
  return {
      scope_names("namespaces", scope.namespaces, "Pods in any of these."),
      Member("selector", selector, "Pods with these labels, as in app=web,tier in (a,b). {} is every pod.")
          .written_if(scope.selector || scope == PodScope{}),
      scope_names("pools", scope.pools, "Pods on a node of any of these."),
      scope_names("volumes", scope.volumes, "Pods with a volume or a claim of any of these names.")};
}

Binding bind_scoped(PodScope& scope, std::vector<Member> members) {
  return bind::checked(bind::object(std::move(members)), [&scope] {
    return scope == PodScope{} ? "names no pods; give namespaces, selector, pools or volumes" : "";
  });
}

Binding bind_hold(PodScope& scope) { return bind_scoped(scope, scope_members(scope)); }

Binding bind_lift(Lift& lift) {
  std::vector<Member> members = scope_members(lift.pods);
  members.emplace_back("allow", bind_lifted(lift), bind::Need::required,
                       "What these pods are granted: holds to lift, and start-first.");
  return bind_scoped(lift.pods, std::move(members));
}

Binding bind_least_nodes(LeastNodes& least) {
  return bind::object(
      {{"pool", bind::text(least.pool), "One pool, or * for each by itself. Without it, all count together."},
       {"zone", bind::text(least.zone), "One zone, or * for each by itself. Without it, all count together."},
       {"nodes", bind::whole(least.nodes, 0, most_counted), bind::Need::required, "The fewest to keep."}});
}

/// A map, or only the share.
Binding bind_growth(Growth& growth) {
  const Binding share = bind::number(growth.share, bind::zero_to_one);
  const Binding map = bind::object(
      {{"share", share, "Of each workload's replicas: 20% is one more for every five."},
       {"autoscalers", bind::flag(growth.autoscalers), "Up to each HorizontalPodAutoscaler's maxReplicas."}});
  return {[share, map](const JsonField& field) {
            (field.is(JsonValue::Kind::object) || field.is(JsonValue::Kind::null) ? map : share).read(field);
          },
          map.write, schema::either(map.schema, share.schema)};
}

Binding bind_wave_limits(WaveLimits& waves) {
  return bind::object({{"moves", bind::whole(waves.moves, 0, most_counted), "In all. 0 is no limit."},
                       {"moves_per_node", bind::whole(waves.moves_per_node, 0, most_counted),
                        "Those that leave a node and those that come to it, together. 0 is no limit."}});
}

}  // namespace

std::vector<Member> guard_rail_members(Settings& settings) {
  return {
      Member("survive", bind::choice(settings.survive, survive_names),
             "What the kept nodes must be able to lose, with room left for its pods.")
          .written_if(settings.survive != Survive::none),
      Member("growth", bind_growth(settings.growth), "Replicas to come, for which the kept nodes have room.")
          .written_if(settings.growth != Growth{}),
      Member("hold", bind::list(settings.hold, bind_hold), "Pods that stay, whatever else lets them move.")
          .written_if(!settings.hold.empty()),
      Member("lift", bind::list(settings.lift, bind_lift), "Grants some pods what allow grants to all.")
          .written_if(!settings.lift.empty()),
      Member("least_nodes", bind::list(settings.least_nodes, bind_least_nodes),
             "The fewest nodes to keep, by pool and zone.")
          .written_if(!settings.least_nodes.empty()),
      Member("waves", bind_wave_limits(settings.waves), "The most moves in one wave.")
          .written_if(settings.waves != WaveLimits{}),
      Member("live_migration", bind::flag(settings.live_migration),
             "A move stops nothing, as when a VM migrates. CSV clusters only.")
          .written_if(settings.live_migration)};
}

}  // namespace stowage
