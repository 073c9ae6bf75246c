#include "apps/options/fleet_options.hpp"
#include "apps/reports/fleet_report.hpp"
#include "apps/text/console.hpp"

namespace stowage {
namespace {

Exit run_clusters(const Arguments& arguments) {
  const std::vector<ClusterStanding> standings = load_fleet(arguments).standings();
  Page page;
  add_standings(page, standings);
  print_result(arguments.has("--json") ? standings_json(standings).text() : page.text());
  return Exit::done;
}

}  // namespace

Command clusters_command() {
  return {.name = "clusters",
          .summary = "Rank a fleet's clusters by health, room and load",
          .options = with_fleet_options({json_option}),
          .run = run_clusters};
}

}  // namespace stowage
