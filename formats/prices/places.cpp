#include "formats/prices/places.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/sorted_set.hpp"
#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "cluster/platform.hpp"

namespace stowage {
namespace {

using PlaceNames = std::set<std::string>;

constexpr PlatformLabels region_labels = {"topology.kubernetes.io/region",
                                          "failure-domain.beta.kubernetes.io/region"};
constexpr PlatformLabels zone_id_labels = {"topology.k8s.aws/zone-id", "topology.ebs.csi.aws.com/zone-id"};

std::string some_places(const PlaceNames& names) {
  return printable(some_of(std::vector(names.begin(), names.end())));
}

/// "us-east-1" has "us-east-1a", and "eastus" has "eastus-2" but not "eastus2-1".
bool has_zone(std::string_view region, std::string_view zone) {
  if (!zone.starts_with(region)) return false;
  zone.remove_prefix(region.size());
  return zone.empty() || zone[0] == '-' || (zone.size() == 1 && zone[0] >= 'a' && zone[0] <= 'z');
}

/// By a node's label, or else by its zone.
PlaceNames regions_of_nodes(const Snapshot& snapshot, const Offers& offers, const PlaceNames& listed) {
  PlaceNames regions;
  PlaceNames zones;
  for (const Node& node : snapshot.nodes) {
    if (node.is_virtual) continue;
    const std::string region = lower_case(label_or(node, region_labels, ""));
    (region.empty() ? zones : regions).insert(region.empty() ? lower_case(node.zone) : region);
  }
  for (const std::string& zone : zones) {
    // Of "us-east-1" and "us-east-1-bos-1", the longer sorts last.
    const auto region = std::find_if(listed.rbegin(), listed.rend(),
                                     [&](const std::string& name) { return has_zone(name, zone); });
    const auto row = std::ranges::find_if(offers.rows, [&](const TypeRow& offer) {
      return !offer.region.empty() && std::ranges::count(offer.zones, zone) > 0;
    });
    if (region != listed.rend() || row != offers.rows.end())
      regions.insert(region != listed.rend() ? *region : row->region);
  }
  return regions;
}

}  // namespace

void keep_the_nodes_region(Offers& offers, const Snapshot& snapshot, std::vector<std::string>& warnings) {
  PlaceNames listed;
  for (const TypeRow& offer : offers.rows) listed.insert(offer.region);
  listed.erase("");
  if (listed.empty()) return;
  const PlaceNames ours = regions_of_nodes(snapshot, offers, listed);
  if (listed.size() == 1) {
    if (ours.empty() || ours == listed) return;
    warnings.push_back(fmt::format("{} has the prices of {}, but the nodes are in {}", offers.file,
                                   some_places(listed), some_places(ours)));
    return;
  }
  if (ours.size() != 1 || !listed.contains(*ours.begin())) {
    const std::string cause =
        ours.empty() ? fmt::format("no node has the label {}, or a zone of one", region_labels[0])
                     : "the nodes are in " + some_places(ours);
    throw InputError(
        {offers.file},
        fmt::format("has the prices of {} regions ({}), but {}; keep only the rows of the region "
                    "whose prices should count",
                    listed.size(), some_places(listed), cause));
  }
  std::erase_if(offers.rows,
                [&](const TypeRow& offer) { return !offer.region.empty() && !ours.contains(offer.region); });
}

ZoneNames::ZoneNames(const Offers& offers, const Snapshot& snapshot, std::vector<std::string>& warnings) {
  PlaceNames listed;
  for (const TypeRow& offer : offers.rows) listed.insert(offer.zones.begin(), offer.zones.end());
  if (listed.empty()) return;
  const bool has_ids = std::ranges::any_of(
      listed, [](const std::string& zone) { return zone.find("-az") != std::string::npos; });
  for (const Node& node : snapshot.nodes) {
    if (node.is_virtual) continue;
    unmatched_.insert(node.zone);
    if (listed.contains(node.zone)) names_.emplace(node.zone, node.zone);
    const std::string_view id = label_or(node, zone_id_labels, "");
    if (has_ids && !id.empty()) names_.emplace(id, node.zone);
  }
  for (const auto& [theirs, ours] : names_) unmatched_.erase(ours);
  // A list that uses the nodes' own names, and lacks one, sells nothing there.
  if (!has_ids && !names_.empty()) std::erase_if(unmatched_, [](const auto& zone) { return !zone.empty(); });
  PlaceNames named = unmatched_;
  named.erase("");
  if (named.empty()) return;
  warnings.push_back(
      fmt::format("{} has zones such as {:.80}, which cannot be matched with the nodes' {}{}. Every type "
                  "counts as sold there",
                  offers.file, printable(*listed.begin()), some_places(named),
                  has_ids ? fmt::format(" without the label {}", zone_id_labels[0]) : ""));
}

bool ZoneNames::reach_a_node(std::span<const std::string> zones) const {
  return zones.empty() || !unmatched_.empty() ||
         std::ranges::any_of(zones, [&](const std::string& zone) { return names_.contains(zone); });
}

std::vector<std::string> ZoneNames::as_the_nodes_say(std::vector<std::string> zones) const {
  if (names_.empty() || zones.empty()) return {};
  for (std::string& zone : zones) {
    if (const auto name = names_.find(zone); name != names_.end()) zone = name->second;
  }
  zones.insert(zones.end(), unmatched_.begin(), unmatched_.end());
  make_sorted_set(zones);
  return zones;
}

}  // namespace stowage
