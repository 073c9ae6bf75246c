#include "apps/page/report.hpp"

#include <fmt/format.h>

#include "apps/cli/output_guard.hpp"
#include "apps/text/console.hpp"
#include "apps/text/page.hpp"
#include "apps/workflows/run_summary.hpp"
#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "formats/output/write_file.hpp"

namespace stowage {
namespace {

constexpr std::size_t kilobyte = 1000;

void write_report(const std::string& output, std::string_view text) {
  is_standard_output(output) ? print_result(text) : write_file(output, text);
}

/// Both return what to say of the file.
std::string write_summary(const Arguments& arguments, const std::string& output) {
  const std::string extension = extension_of(output);
  if (extension == ".html" || extension == ".htm")
    throw InputError({output}, "is named like a page, but --markdown writes Markdown");
  const RunReader reader(arguments.text("RUN"));
  const ChosenPlan chosen = choose_as_asked(arguments, reader);
  write_report(output, summary_markdown(reader, chosen, arguments.text("RUN")));
  return fmt::format("a summary of plan {}, in Markdown.", chosen.id);
}

std::string write_page(const Arguments& arguments, const std::string& output) {
  for (const Option& option : choosing_options()) {
    if (arguments.has(option.name))
      throw InputError(option.name +
                       " picks the plan of a summary, as in -o FILE.md; the page has every plan");
  }
  ReportOptions options{.folder = arguments.text("RUN")};
  if (const auto size = arguments.count("--max-kb", 1)) options.max_bytes = *size * kilobyte;
  const RunReader reader(options.folder);
  const ReportData data = report_data(reader, options);
  if (!data.left_out.empty()) {
    print_warning(fmt::format(
        "the moves and loads of {} did not fit, and the page says which; a larger --max-kb keeps more",
        counted(std::ssize(data.left_out), "plan")));
  }
  const std::string html = report_html(data);
  write_report(output, html);
  return fmt::format("{} in {:.1f} MB. It opens in a browser, offline.",
                     counted(std::ssize(reader.summary().plans) - 1, "plan"),
                     static_cast<double>(html.size()) / 1e6);
}

Exit run_report(const Arguments& arguments) {
  const std::string& output = arguments.text("--output");
  const std::string extension = extension_of(output);
  const bool markdown = arguments.has("--markdown") || extension == ".md" || extension == ".markdown";
  const std::string written = (markdown ? write_summary : write_page)(arguments, output);
  if (is_standard_output(output)) return Exit::done;
  Page page;
  page.line(fmt::format("Wrote {}: {}", output, written));
  print_result(page.text());
  return Exit::done;
}

}  // namespace

Command report_command() {
  std::vector<Option> options = choosing_options();
  options.insert(
      options.begin(),
      {run_argument,
       {.name = "--output",
        .value = "FILE",
        .help = "The page to write, or - for standard output. FILE.md is a summary of one plan",
        .required = true,
        .letter = 'o',
        .formats = {{".html", ".md"}, "For scripts, there is `stowage plans --json`"}},
       {"--max-kb", "N",
        fmt::format("Leave out plans' details to keep the page within this size. The default is {}",
                    ReportOptions().max_bytes / kilobyte)},
       {"--markdown", "", "Write the summary, whatever FILE is called. The options below pick its plan"}});
  return {.name = "report",
          .summary = "Write a run as a page to explore in a browser, or as a summary for a pull request",
          .options = options,
          .exclusive = {ways_to_choose},
          .run = run_report};
}

}  // namespace stowage
