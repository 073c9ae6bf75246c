#include "apps/reports/fleet_report.hpp"

#include "apps/text/wording.hpp"

namespace stowage {

void add_standings(Page& page, const std::vector<ClusterStanding>& standings) {
  Rows rows = {
      {"rank", "cluster", "region", "grade", "health", "nodes", "room", "load", "free cpu", "free GiB"}};
  for (const ClusterStanding& each : standings) {
    const auto free = [&](const char* resource) {
      return figure(in_natural_units(resource, static_cast<double>(amount_of(each.free, resource))));
    };
    rows.push_back({std::to_string(rows.size()), each.name, each.region, std::string(name_of(each.grade)),
                    percent(each.health), std::to_string(each.nodes), percent(each.room), percent(each.load),
                    free("cpu"), free("memory")});
  }
  page.table("rlllrrrrrr", std::move(rows));
  page.section(
      "Clusters rank by grade, then room, then load. Room is the free share of the scarcer of cpu and "
      "memory, and load the peak of the busier.");
}

Json standings_json(const std::vector<ClusterStanding>& standings) {
  return Json::list(standings, [](const ClusterStanding& each) {
    return Json::object({{"cluster", each.name},
                         {"region", Json::null_if_empty(each.region)},
                         {"grade", name_of(each.grade)},
                         {"health", each.health},
                         {"nodes", each.nodes},
                         {"room", each.room},
                         {"load", each.load},
                         {"free", Json(each.free)}});
  });
}

}  // namespace stowage
