#include "formats/kubernetes/storage_objects.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/sorted_set.hpp"
#include "formats/kubernetes/pod_object.hpp"
#include "formats/kubernetes/selectors.hpp"

namespace stowage {
namespace {

using Operator = Requirement::Operator;
using NamePair = std::pair<std::string_view, std::string_view>;

/// Each topology label, and the label of a node that stands in when the node lacks that one.
constexpr std::array<NamePair, 4> topology_labels = {
    {{"topology.kubernetes.io/zone", ""},
     {"topology.kubernetes.io/region", ""},
     {"failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"},
     {"failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"}}};

/// In-tree volume types count against the limit of the CSI driver that took them over.
constexpr std::array<NamePair, 7> migrated_drivers = {{{"awsElasticBlockStore", "ebs.csi.aws.com"},
                                                       {"gcePersistentDisk", "pd.csi.storage.gke.io"},
                                                       {"azureDisk", "disk.csi.azure.com"},
                                                       {"azureFile", "file.csi.azure.com"},
                                                       {"cinder", "cinder.csi.openstack.org"},
                                                       {"vsphereVolume", "csi.vsphere.vmware.com"},
                                                       {"portworxVolume", "pxd.portworx.com"}}};

/// A volume that is replicated over zones lists them as "a__b".
std::vector<std::string> split_zones(std::string_view text) {
  std::vector<std::string> zones;
  for (std::size_t cut = 0; cut != std::string_view::npos;) {
    cut = text.find("__");
    zones.emplace_back(text.substr(0, cut));
    if (cut != std::string_view::npos) text.remove_prefix(cut + 2);
  }
  make_sorted_set(zones);
  return zones;
}

/// The scheduler's VolumeZone rule for one label, which also lets pass a node with no topology label at all.
NodeAffinity zone_reach(const NamePair& label, const std::vector<std::string>& zones) {
  const std::string key(label.first);
  NodeTerm same;
  same.labels.requirements = {{key, Operator::in, zones}};
  NodeTerm unlabelled;
  for (const NamePair& each : topology_labels) {
    unlabelled.labels.requirements.push_back({std::string(each.first), Operator::does_not_exist});
  }
  NodeAffinity reach{{same, unlabelled}};
  if (!label.second.empty()) {
    reach.terms.emplace_back().labels.requirements = {{key, Operator::does_not_exist},
                                                      {std::string(label.second), Operator::in, zones}};
  }
  return reach;
}

bool is_single_node(const std::vector<std::string>& modes) {
  const auto has = [&](std::string_view mode) { return std::ranges::count(modes, mode) > 0; };
  if (has("ReadWriteOncePod")) return true;
  return !has("ReadWriteMany") && (has("ReadWriteOnce") || !has("ReadOnlyMany"));
}

}  // namespace

PersistentVolume read_persistent_volume(Field object) {
  const Field spec = object["spec"];
  if (!spec) spec.refuse("is missing");
  PersistentVolume result;
  Volume& volume = result.volume;
  volume.name = object["metadata"]["name"].text();
  volume.single_node = is_single_node(spec["accessModes"].texts());
  volume.driver = spec["csi"]["driver"].text();
  for (const auto& [type, driver] : migrated_drivers) {
    if (spec[type]) volume.driver = driver;
  }

  Unsupported unsupported;
  note_unknown_fields(spec["nodeAffinity"], {"required"}, unsupported);
  if (auto affinity = read_node_affinity(spec["nodeAffinity"]["required"], unsupported)) {
    volume.reach.push_back(*affinity);
    result.affinity = std::move(affinity);
  }
  result.understood = unsupported.empty();
  result.on_host = spec["hostPath"] || spec["local"];
  result.in_tree = !spec["csi"];
  result.discarded = object["status"]["phase"].text() == "Released" &&
                     spec["persistentVolumeReclaimPolicy"].text("Retain") != "Retain";
  for (const NamePair& label : topology_labels) {
    const std::string_view zones = object["metadata"]["labels"][label.first].text();
    if (!zones.empty()) volume.reach.push_back(zone_reach(label, split_zones(zones)));
  }

  const Field claim = spec["claimRef"];
  if (claim["name"]) result.claim = namespace_of(claim) + "/" + std::string(claim["name"].text());
  return result;
}

Claim read_claim(Field object) {
  Claim claim{.access_modes = object["spec"]["accessModes"].texts()};
  make_sorted_set(claim.access_modes);
  claim.named_volume = object["spec"]["volumeName"].text();
  claim.selected_node = object["metadata"]["annotations"]["volume.kubernetes.io/selected-node"].text();
  if (object["status"]["phase"].text("Bound") == "Bound" && !object["metadata"]["deletionTimestamp"]) {
    claim.volume = claim.named_volume;
  }
  return claim;
}

std::optional<Volume> bind_claim(const std::string& name, const Claim& claim, const PersistentVolume& bound) {
  if (!bound.understood || (!bound.claim.empty() && bound.claim != name)) return std::nullopt;
  Volume volume = bound.volume;
  if (!claim.access_modes.empty()) volume.single_node = is_single_node(claim.access_modes);
  return volume;
}

}  // namespace stowage
