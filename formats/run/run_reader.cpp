#include <stdexcept>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "formats/run/archive.hpp"
#include "formats/run/envelope.hpp"
#include "formats/run/run_folder.hpp"
#include "formats/run/summary_file.hpp"

namespace stowage {
namespace {

namespace fs = std::filesystem;

void require_front(const fs::path& folder) {
  std::error_code error;
  const auto refuse = [&](std::string_view problem) { throw InputError({folder.string()}, problem); };
  if (fs::exists(folder / summary_name, error)) return;
  if (error) refuse("cannot be read: " + error.message());
  if (!fs::exists(folder, error)) refuse("does not exist; `stowage optimize -o` makes a run");
  if (fs::exists(folder / checkpoint_name, error) || fs::exists(folder / lock_name, error)) {
    refuse(
        "is an unfinished run with no plans yet; wait for it, or carry it on with `stowage optimize "
        "--resume`");
  }
  refuse("is not a run; give the folder that `stowage optimize -o` made");
}

}  // namespace

RunReader::RunReader(fs::path folder) : folder_(std::move(folder)) {
  require_front(folder_);
  SummaryFile contents = read_summary(folder_ / summary_name);
  summary_ = std::move(contents.summary);
  snapshot_file_ = folder_ / contents.snapshot_file;
  plans_file_ = folder_ / contents.plans_file;
}

bool RunReader::resumable() const {
  std::error_code ignored;
  return summary_.stop != RunSummary::Stop::finished && fs::exists(folder_ / checkpoint_name, ignored);
}

Plan RunReader::plan(int id) const {
  const PlanSteps plan_steps = steps(id);
  try {
    return named_plan(summary_, roster(), id, plan_steps);
  } catch (const std::out_of_range&) {
    fail_as_damaged(plans_file_, "names a pod or node that it does not list");
  }
}

Roster RunReader::roster() const {
  return restored<Roster>(read_envelope(plans_file_, Contents::roster), plans_file_);
}

PlanSteps RunReader::steps(int id) const {
  if (id < 0 || id >= std::ssize(summary_.plans)) {
    throw InputError({folder_.string()}, fmt::format("has no plan {}; its ids go from 0 to {}", id,
                                                     std::ssize(summary_.plans) - 1));
  }
  return restored<PlanSteps>(read_envelope(plans_file_, Contents::steps, 1 + id), plans_file_);
}

Snapshot RunReader::snapshot() const {
  return restored<Snapshot>(read_envelope(snapshot_file_, Contents::snapshot), snapshot_file_);
}

}  // namespace stowage
