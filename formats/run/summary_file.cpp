#include "formats/run/summary_file.hpp"

#include <array>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "formats/config/choices.hpp"
#include "formats/config/settings_binding.hpp"
#include "formats/document/limits.hpp"
#include "formats/document/resources_binding.hpp"
#include "formats/input/source.hpp"
#include "formats/plan/blocker_binding.hpp"
#include "formats/plan/exposure_binding.hpp"
#include "formats/plan/provision_binding.hpp"
#include "formats/run/envelope.hpp"

namespace stowage {
namespace {

using bind::list;
using bind::measured;
using bind::object;
using bind::whole;

constexpr std::array<std::string_view, 3> stop_names = {"finished", "time-limit", "interrupted"};

Binding bind_objective(Objective& objective) { return bind::choice(objective, objective_names); }

Binding bind_plan_summary(PlanSummary& plan) {
  return object(
      {{"id", whole(plan.id, std::numeric_limits<int>::min())},
       {"nodes", whole(plan.nodes)},
       {"moves", whole(plan.moves)},
       {"waves", whole(plan.waves)},
       {"left_pending", whole(plan.left_pending)},
       {"left_on_fatal_nodes", whole(plan.left_on_fatal_nodes)},
       {"objectives", bind_scores(plan.objectives)},
       bind::Member("exposure", bind::optional(plan.exposure, bind_exposure))
           .written_if(plan.exposure.has_value()),
       bind::Member("least_moves", bind::optional(plan.least_moves, [](int& moves) { return whole(moves); }))
           .written_if(plan.least_moves.has_value()),
       bind::Member("purchase", bind::optional(plan.purchase, bind_purchase))
           .written_if(plan.purchase.has_value())});
}

Binding bind_steady_basis(SteadyBasis& basis) {
  return object({{"pod_price", measured(basis.pod_price)},
                 {"pods", whole(basis.pods)},
                 {"wishes", measured(basis.wishes)},
                 {"terminating", whole(basis.terminating)},
                 {"floor_due", bind::flag(basis.floor_due)}});
}

Binding bind_accuracy(SurrogateAccuracy& accuracy) {
  return object({{"objective", bind_objective(accuracy.objective)},
                 {"correlation", measured(accuracy.correlation)},
                 {"rmse", measured(accuracy.rmse)}});
}

Binding bind_progress(RunSummary::Progress& progress) {
  return object(
      {{"evaluations", whole(progress.evaluations)}, {"hypervolume", measured(progress.hypervolume)}});
}

Binding bind_baseline(Baseline& baseline) {
  return object({{"name", bind::text(baseline.name)}, {"result", bind_plan_summary(baseline.result)}});
}

Binding bind_gain(SizingWorth::Gain& gain) {
  return object({{"workload", bind::name(gain.workload)},
                 {"replicas", whole(gain.replicas)},
                 {"today", bind_resources(gain.today)},
                 {"advised", bind_resources(gain.advised)},
                 {"saving", measured(gain.saving)}});
}

Binding bind_sizing_worth(SizingWorth& worth) {
  return object({{"repacked", bind::optional(worth.repacked, measured)},
                 {"with_new_nodes", bind::optional(worth.with_new_nodes, measured)},
                 {"gains", list(worth.gains, bind_gain)}});
}

Binding bind_bill_share(Bill::Share& share) {
  return object({{"name", bind::text(share.name)},
                 {"pods", whole(share.pods)},
                 {"used", measured(share.used)},
                 {"unused", measured(share.unused)},
                 {"idle", measured(share.idle)}});
}

Binding bind_bill(Bill& bill) {
  return object({{"by", bind::name(bill.by)},
                 {"shares", list(bill.shares, bind_bill_share)},
                 {"unmeasured", whole(bill.unmeasured)}});
}

Binding bind_data_file(std::string& name) {
  return bind::checked(bind::name(name),
                       [&name] { return is_data_file_name(name) ? "" : "is not a file of a run"; });
}

Binding bind_summary(SummaryFile& contents) {
  RunSummary& summary = contents.summary;
  return object(
      {bind::format(run_format),
       {"stop", bind::choice(summary.stop, stop_names)},
       {"fingerprint", bind::text(summary.fingerprint)},
       {"reading", whole(contents.reading)},
       {"evaluations", whole(summary.evaluations)},
       {"relative_prices", bind::flag(summary.relative_prices)},
       {"price_bound", bind::optional(summary.price_bound, measured)},
       {"plans", list(summary.plans, bind_plan_summary)},
       {"baselines", list(summary.baselines, bind_baseline)},
       {"resolution", bind_scores(summary.resolution)},
       {"constant", list(summary.constant, bind_objective)},
       {"accuracy", list(summary.accuracy, bind_accuracy)},
       {"history", list(summary.history, bind_progress)},
       {"blockers", list(summary.blockers, bind_blocker)},
       {"excused", list(summary.excused, bind::name)},
       bind::Member("steady_basis", bind::optional(summary.steady_basis, bind_steady_basis))
           .written_if(summary.steady_basis.has_value()),
       bind::Member("sizing", bind::optional(summary.sizing, bind_sizing_worth))
           .written_if(summary.sizing.has_value()),
       bind::Member("bill", bind::optional(summary.bill, bind_bill)).written_if(summary.bill.has_value()),
       {"settings", bind_settings(summary.settings)},
       {"snapshot_file", bind_data_file(contents.snapshot_file), bind::Need::required},
       {"plans_file", bind_data_file(contents.plans_file), bind::Need::required}});
}

}  // namespace

std::string data_file_name(std::string_view part, std::string_view bytes) {
  return fmt::format("{}-{}.bin", part, checksum_of(bytes));
}

bool is_data_file_name(std::string_view name) {
  constexpr std::size_t digits = 16;
  if (!name.starts_with("snapshot-") && !name.starts_with("plans-")) return false;
  name.remove_prefix(name.find('-') + 1);
  return name.find_first_not_of("0123456789abcdef") == digits && name.substr(digits) == ".bin";
}

std::string summary_json(SummaryFile contents) {
  JsonValue document = bind_summary(contents).write();
  std::string checksum = checksum_of(json_text(document));
  document.items.push_back({JsonValue::Kind::string, std::move(checksum), {}, "checksum"});
  return json_text(document);
}

SummaryFile read_summary(const std::filesystem::path& file) {
  const std::string name = file.string();
  const std::string text = read_json_text(file, max_text_bytes);
  JsonValue document;
  try {
    document = parse_json(text, name);
  } catch (const InputError&) {
    fail_as_damaged(file, "is cut short or damaged");
  }
  const JsonField root(document, name);
  if (!root.is(JsonValue::Kind::object) || !root.find("format"))
    throw InputError({name}, "is not the summary of a run");
  check_format(root, run_format);

  // The checksum covers the values and not the text, so that a change of line ends does no harm.
  const JsonValue last = std::move(document.items.back());
  document.items.pop_back();
  if (last.key != "checksum" || last.text != checksum_of(json_text(document))) {
    fail_as_damaged(file, "was edited or damaged");
  }

  SummaryFile contents;
  bind_summary(contents).read(root);
  return contents;
}

}  // namespace stowage
