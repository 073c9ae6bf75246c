#include "formats/plan/plan_file.hpp"

#include "formats/config/choices.hpp"
#include "formats/config/settings_binding.hpp"
#include "formats/document/limits.hpp"
#include "formats/output/write_file.hpp"
#include "formats/plan/blocker_binding.hpp"
#include "formats/plan/creation_binding.hpp"

namespace stowage {
namespace {

using bind::Need;
using bind::Unknown;
using Kind = JsonValue::Kind;

constexpr std::uint64_t max_plan_bytes = std::uint64_t{512} << 20;

Binding bind_names(std::vector<std::string>& names) { return bind::list(names, bind::name); }

Binding bind_move(Move& move) {
  return bind::object({{"pod", bind::name(move.pod), Need::required},
                       {"from", bind::text(move.from)},
                       {"to", bind::name(move.to), Need::required},
                       {"uid", bind::text(move.uid)},
                       {"workload", bind::text(move.workload)}},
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
  return result;
}

Binding bind_wave(Wave& wave) {
  return {bind::list(wave, bind_move).read, [&wave] {
            JsonValue result{Kind::list};
            result.items.reserve(wave.size());
            for (const Move& move : wave) result.items.push_back(move_value(move));
            return result;
          }};
}

Binding bind_replica_count(ReplicaCount& replicas) {
  return bind::object({{"workload", bind::name(replicas.workload), Need::required},
                       {"node", bind::name(replicas.node), Need::required},
                       {"count", bind::whole(replicas.count), Need::required}},
                      Unknown::ignore);
}

Binding bind_notes(Plan::Notes& notes) {
  return bind::object({{"left_pending", bind_names(notes.left_pending)},
                       {"left_on_fatal_nodes", bind_names(notes.left_on_fatal_nodes)},
                       {"under_floor", bind_names(notes.under_floor)},
                       {"blockers", bind::list(notes.blockers, bind_blocker)}},
                      Unknown::ignore);
}

Binding bind_plan(Plan& plan) {
  return bind::object(
      {bind::format(plan_format),
       {"objectives", bind_scores(plan.objectives)},
       {"cleanup", bind_names(plan.cleanup)},
       {"creates", bind::list(plan.creates, bind_creation)},
       {"waves", bind::list(plan.waves, bind_wave), Need::required},
       {"release", bind_names(plan.release)},
       {"kept", bind_names(plan.kept)},
       {"replicas", bind::list(plan.replicas, bind_replica_count)},
       {"notes", bind_notes(plan.notes)},
       {"fingerprint", bind::text(plan.fingerprint)},
       {"settings",
        bind::optional(plan.settings, [](Settings& settings) { return bind_settings(settings); })}},
      Unknown::ignore);
}

}  // namespace

Plan read_plan(const std::filesystem::path& path) {
  return parse_plan(read_json_text(path, max_plan_bytes), path == "-" ? "standard input" : path.string());
}

Plan parse_plan(std::string_view json, const std::string& file) {
  const JsonValue document = parse_json(json, file);
  const JsonField root(document, file);
  check_format(root, plan_format);
  Plan plan;
  bind_plan(plan).read(root);
  return plan;
}

std::string plan_json(Plan plan) { return json_text(bind_plan(plan).write()); }

void write_plan(const std::filesystem::path& path, Plan plan) {
  write_file(path, plan_json(std::move(plan)));
}

}  // namespace stowage
