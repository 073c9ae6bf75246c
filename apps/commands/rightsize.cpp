#include <filesystem>

#include <fmt/format.h>

#include "apps/cli/output_guard.hpp"
#include "apps/options/sizing_options.hpp"
#include "apps/reports/sizing_report.hpp"
#include "apps/reports/sizing_rows.hpp"
#include "apps/text/console.hpp"
#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "cluster/traits.hpp"
#include "formats/output/write_file.hpp"
#include "planner/survey.hpp"
#include "sizing/patches.hpp"

namespace stowage {
namespace {

auto rows_writer_for(const std::string& output) {
  const std::string extension = extension_of(output);
  if (extension == ".yaml" || extension == ".yml")
    throw InputError({output}, "ends in neither .csv nor .json; for kustomize, use --patches FOLDER");
  return extension == ".json" ? sizing_json : sizing_csv;
}

/// A size that is live needs no new patch, so to replace the old ones would take it back.
void require_fresh_folder(const std::filesystem::path& folder) {
  std::error_code unreadable;
  if (folder.empty()) throw InputError("--patches needs a folder");
  if (!exists(folder, unreadable) || (is_directory(folder, unreadable) && is_empty(folder, unreadable)))
    return;
  throw InputError(
      {folder.string()},
      "is not an empty folder. Earlier patches may be what keeps today's sizes, so write these to a new one");
}

void write_patches(const std::filesystem::path& folder, const SizedInputs& sized, Page& page) {
  const Patches patches = patches_for(sized.advice, sized.inputs.snapshot);
  for (const auto& [name, text] : patches.files) {
    make_folder((folder / name).parent_path());
    write_file(folder / name, text);
  }
  page.section(patches.files.empty() ? "There is nothing to patch, so no folder was written."
                                     : fmt::format("Wrote patches of {}. List {} under `components` in a "
                                                   "kustomization, or its subfolder in that "
                                                   "of one namespace.",
                                                   counted(patches.workloads, "workload"), folder.string()));
  if (patches.left_out.empty()) return;
  Rows rows = {{"workload", "container", "because"}};
  for (const auto& row : patches.left_out) rows.emplace_back(row.begin(), row.end());
  page.section("These have no patch, and need changing by hand:");
  page.table("lll", std::move(rows));
}

Exit run_rightsize(const Arguments& arguments) {
  const std::string output = arguments.text_or_empty("--output");
  const auto write_rows = arguments.has("--output") ? rows_writer_for(output) : nullptr;
  const bool json = arguments.has("--json");
  if (json && is_standard_output(output))
    throw InputError("--json and -o - would both write to standard output");
  if (arguments.has("--patches")) require_fresh_folder(arguments.text("--patches"));
  SizedInputs sized = load_and_advise(arguments);
  if (arguments.has("--patches") && !traits_of(sized.inputs.snapshot).has_namespaces)
    throw InputError("--patches is for Kubernetes; write the sizes of a CSV cluster with -o FILE.csv");
  const Money money(has_relative_prices(sized.inputs.snapshot));
  const bool for_a_script = json || is_standard_output(output);
  Page page;
  if (!for_a_script) add_sizing_advice(page, sized.advice, sized.policy, money);
  if (write_rows != nullptr) write_file(output, write_rows(sized.advice, money));
  if (arguments.has("--patches")) write_patches(arguments.text("--patches"), sized, page);
  if (!for_a_script)
    page.section(fmt::format(
        "{} every row with its evidence. `stowage optimize --rightsize` finds the nodes that could go.",
        write_rows != nullptr ? fmt::format("Wrote {}:", output) : "`-o FILE.csv` has"));
  if (json) print_result(sizing_json(sized.advice, money));
  for_a_script ? print_aside(page.text()) : print_result(page.text());
  free_at_exit(std::move(sized.inputs.snapshot));
  return Exit::done;
}

}  // namespace

Command rightsize_command() {
  return {.name = "rightsize",
          .summary = "Advise each container's cpu and memory from its usage, and write patches",
          .options = with_input_options(
              with_sizing_options({{.name = "--output",
                                    .value = "FILE",
                                    .help = "Write every row, as .csv or .json. - is CSV on standard output",
                                    .letter = 'o',
                                    .formats = {{".csv", ".json"}, "A spreadsheet opens the first"}},
                                   {"--patches", "FOLDER", "Write a kustomize component to this new folder"},
                                   json_option})),
          .run = run_rightsize};
}

}  // namespace stowage
