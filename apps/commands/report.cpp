#include "apps/page/report.hpp"

#include <fmt/format.h>

#include "apps/cli/command.hpp"
#include "apps/text/console.hpp"
#include "apps/text/page.hpp"
#include "base/phrases.hpp"
#include "formats/output/write_file.hpp"

namespace stowage {
namespace {

constexpr std::size_t kilobyte = 1000;

Exit run_report(const Arguments& arguments) {
  ReportOptions options{.folder = arguments.text("RUN")};
  if (const auto size = arguments.count("--max-kb", 1)) options.max_bytes = *size * kilobyte;
  const RunReader reader(options.folder);
  const std::string& output = arguments.text("--output");

  const ReportData data = report_data(reader, options);
  if (!data.left_out.empty()) {
    print_warning(fmt::format(
        "the moves and loads of {} did not fit, and the page says which; a larger --max-kb keeps more",
        counted(std::ssize(data.left_out), "plan")));
  }
  const std::string html = report_html(data);
  if (output == "-" || output == "/dev/stdout") {
    print_result(html);
    return Exit::done;
  }
  write_file(output, html);
  Page page;
  page.line(fmt::format("Wrote {}: {} in {:.1f} MB. It opens in a browser, offline.", output,
                        counted(std::ssize(reader.summary().plans) - 1, "plan"),
                        static_cast<double>(html.size()) / 1e6));
  print_result(page.text());
  return Exit::done;
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .summary = "Write a run as one page, to explore its plans in a browser",
          .options = {run_argument,
                      {.name = "--output",
                       .value = "FILE",
                       .help = "The HTML file to write, or - for standard output",
                       .required = true,
                       .letter = 'o'},
                      {"--max-kb", "N",
                       fmt::format("Leave out plans' details to stay within this size. The default is {}",
                                   ReportOptions().max_bytes / kilobyte)}},
          .run = run_report};
}

}  // namespace stowage
