#include "formats/plan/plan_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/config/choices.hpp"
#include "formats/config/settings_binding.hpp"
#include "formats/document/limits.hpp"
#include "formats/output/write_file.hpp"
#include "formats/plan/blocker_binding.hpp"
#include "formats/plan/creation_binding.hpp"
#include "formats/plan/exposure_binding.hpp"
#include "formats/plan/provision_binding.hpp"
#include "formats/schemas.hpp"

namespace stowage {
namespace {

using bind::Need;
using bind::Unknown;
using Kind = JsonValue::Kind;

constexpr std::uint64_t max_plan_bytes = std::uint64_t{512} << 20;

Binding bind_names(std::vector<std::string>& names) { return bind::list(names, bind::name); }

Binding bind_move(Move& move) {
  return bind::object({{"pod", bind::name(move.pod), Need::required,
                        "namespace/name, or the plain name in a CSV cluster. A pod keeps it in later waves."},
                       {"from", bind::text(move.from), "Its node. Null or absent for a Pending pod."},
                       {"to", bind::name(move.to), Need::required, "Its new node."},
                       {"uid", bind::text(move.uid), "The pod's UID in the snapshot. Null when unknown."},
                       {"workload", bind::text(move.workload), "The pod's workload. Null when unknown."},
                       {"start_first", bind::flag(move.start_first),
                        "The new pod starts beside the old one, which stops once the new one is Ready."}},
                      Unknown::ignore);
}

/// What `bind_move` writes, without the cost of a binding for each of very many moves.
JsonValue move_value(const Move& move) {
  JsonValue result{Kind::object};
  const auto add = [&](const char* key, const std::string& text) {
    result.items.push_back({text.empty() ? Kind::null : Kind::string, text, {}, key});
  };
  result.items.reserve(5);
  add("pod", move.pod);
  add("from", move.from);
  add("to", move.to);
  add("uid", move.uid);
  add("workload", move.workload);
  if (move.start_first) result.items.push_back({Kind::boolean, "true", {}, "start_first"});
  return result;
}

/// `list`, but written by `value_of`.
template <typename Item>
Binding written_directly(Binding list, const std::vector<Item>& items, JsonValue (*value_of)(const Item&)) {
  list.write = [&items, value_of] {
    JsonValue result{Kind::list};
    result.items.reserve(items.size());
    for (const Item& item : items) result.items.push_back(value_of(item));
    return result;
  };
  return list;
}

Binding bind_wave(Wave& wave) { return written_directly(bind::list(wave, bind_move), wave, move_value); }

Binding bind_replica_count(ReplicaCount& replicas) {
  return bind::object({{"workload", bind::name(replicas.workload), Need::required},
                       {"node", bind::name(replicas.node), Need::required},
                       {"count", bind::whole(replicas.count), Need::required}},
                      Unknown::ignore);
}

JsonValue replica_count_value(const ReplicaCount& replicas) {
  JsonValue result{Kind::object};
  result.items.reserve(3);
  result.items.push_back({Kind::string, replicas.workload, {}, "workload"});
  result.items.push_back({Kind::string, replicas.node, {}, "node"});
  result.items.push_back({Kind::number, std::to_string(replicas.count), {}, "count"});
  return result;
}

Binding bind_notes(Plan::Notes& notes) {
  return bind::object(
      {{"left_pending", bind_names(notes.left_pending), "Pods that stay Pending."},
       {"left_on_fatal_nodes", bind_names(notes.left_on_fatal_nodes),
        "Movable pods that stay on fatal nodes."},
       {"under_floor", bind_names(notes.under_floor), "Kept nodes under limits.floor."},
       bind::Member("exposure", bind::optional(notes.exposure, bind_exposure),
                    "The harm that the plan does, and the harm that it leaves the cluster open to.")
           .written_if(notes.exposure.has_value()),
       bind::Member("outages", bind_names(notes.outages), "The workloads that go down on the way.")
           .written_if(notes.exposure || !notes.outages.empty()),
       bind::Member("excused", bind_names(notes.excused),
                    "Pods that would be stranded today too, and so are left out of survive.")
           .written_if(notes.exposure || !notes.excused.empty()),
       bind::Member("purchase", bind::optional(notes.purchase, bind_purchase),
                    "What the new nodes cost beside the old.")
           .written_if(notes.purchase.has_value()),
       {"blockers", bind::list(notes.blockers, bind_blocker), "What keeps nodes from being released."}},
      Unknown::ignore);
}

bool starts_any_first(const Plan& plan) {
  return std::ranges::any_of(plan.waves,
                             [](const Wave& wave) { return std::ranges::any_of(wave, &Move::start_first); });
}

bind::Member format_of(const Plan& plan) {
  bind::Member format =
      bind::format(starts_any_first(plan) || !plan.provision.empty() ? newest_plan_format : plan_format);
  format.binding.schema = schema::either(bind::format(plan_format).binding.schema,
                                         bind::format(newest_plan_format).binding.schema);
  return format;
}

Binding bind_plan(Plan& plan) {
  Binding settings = bind::optional(plan.settings, [](Settings& each) { return bind_settings(each); });
  settings.schema =
      schema::literal(R"({"$ref": "config.schema.json", "properties": {"format": false, "profile": false}})");
  return bind::object(
      {format_of(plan),
       {"objectives", bind_scores(plan.objectives),
        "The seven objectives of the end state. Null is a value that is not finite."},
       bind::Member("provision", bind::list(plan.provision, bind_provision), "Nodes to add.")
           .written_if(!plan.provision.empty()),
       {"cleanup", bind_names(plan.cleanup), "Stuck Terminating pods to clear first."},
       {"creates", bind::list(plan.creates, bind_creation),
        "New pods, one entry a job. The waves place them as they would Pending pods."},
       {"waves", bind::list(plan.waves, bind_wave), Need::required,
        "A wave's pods are evicted together, but for those that start first, and then placed in order. Room "
        "that it frees serves only later waves."},
       {"release", bind_names(plan.release), "The nodes that can be switched off at the end."},
       {"kept", bind_names(plan.kept), "The nodes that stay."},
       {"replicas",
        written_directly(bind::list(plan.replicas, bind_replica_count), plan.replicas, replica_count_value),
        "A workload's pods on a node at the end, wherever a running pod leaves or arrives."},
       {"notes", bind_notes(plan.notes), "For the reader. The verifier trusts none of it."},
       {"fingerprint", bind::text(plan.fingerprint), "A hash of the snapshot that it was made for."},
       {"settings", settings, "What it was made under: a config, without its format."}},
      Unknown::ignore);
}

}  // namespace

Plan read_plan(const std::filesystem::path& path) {
  return parse_plan(read_json_text(path, max_plan_bytes), path == "-" ? "standard input" : path.string());
}

Plan parse_plan(std::string_view json, const std::string& file) {
  const JsonValue document = parse_json(json, file);
  const JsonField root(document, file);
  const auto version = check_format(root, newest_plan_format);
  Plan plan;
  bind_plan(plan).read(root);
  if (version == 1 && starts_any_first(plan)) {
    root.fail_key(
        fmt::format("is a {}, but has a move with start_first, which release 0.1 would carry out as an "
                    "eviction; give it the format {}",
                    plan_format, newest_plan_format));
  }
  if (version == 1 && !plan.provision.empty()) {
    root.fail_key(
        fmt::format("is a {}, but has provision, which release 0.1 would pass over; give it the format {}",
                    plan_format, newest_plan_format));
  }
  return plan;
}

std::string plan_json(Plan plan) { return json_text(bind_plan(plan).write()); }

std::string plan_schema() {
  const Schema plan = schema::with(bind::schema_of<Plan>(bind_plan), R"({
      "if": {"required": ["format"], "properties": {"format": {"const": "stowage.plan/1"}}},
      "then": {"properties": {"provision": {"maxItems": 0},
                              "waves": {"items": {"items": {"properties": {"start_first": {"const": false}}}}}}}})");
  return schema::document(
      plan, "Stowage plan",
      "What choose, place, recover and rebalance write, and verify and apply read. See docs/plans.md.");
}

void write_plan(const std::filesystem::path& path, Plan plan) {
  write_file(path, plan_json(std::move(plan)));
}

}  // namespace stowage
