#include "formats/kubernetes/damaged_dump.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "formats/input/stray_files.hpp"
#include "formats/kubernetes/kind.hpp"

namespace stowage {
namespace {

/// What kubectl, support bundles and people call such files, besides a kind's own name.
constexpr auto dump_words = std::to_array<std::string_view>(
    {"nodes", "pods", "pdb", "pdbs", "budgets", "pv", "pvs", "pvc", "pvcs", "namespaces", "csinodes"});

bool names_a_read_kind(std::string_view name, std::string_view kind) {
  return name == kind || (name.ends_with('s') && name.substr(0, name.size() - 1) == kind);
}

/// An object has its metadata after its kind. A reference to one, as in an Event, has a name there.
bool states_kind(const Remains& remains, const std::string& kind) {
  const std::string stated = "kind:" + kind;
  return remains.text().ends_with(stated) ||
         remains.mention({stated + "list", stated + "meta", stated + "apiversion", stated + "spec:",
                          stated + "status:", kind + "sisforbidden", kind + "s.policyisforbidden"});
}

/// A List of any kinds, cut before it shows one.
bool is_bare_list(const Remains& remains) {
  const std::string_view text = remains.text();
  const std::size_t kind = text.find("kind:");
  constexpr std::size_t longest_kind = 32;
  return (text.starts_with("{apiversion:v1items:") || text.starts_with("apiversion:v1items:")) &&
         (kind == std::string_view::npos || text.size() - kind < longest_kind);
}

}  // namespace

bool is_damaged_dump(const std::filesystem::path& path) {
  const Remains remains(path);
  const std::string name = path.filename().string();
  const std::string stem = folded(name.substr(0, name.find('.')));
  const std::string folder = folded(path.parent_path().filename().string());
  if (remains.locked() || among(stem, dump_words) || stem == "capacityscheduler") return true;

  bool hinted = name_has_word(path, dump_words) || among(folder, dump_words) ||
                among(stem, {"cluster", "dump", "snapshot"});
  for (int at = 0; at < static_cast<int>(ObjectKind::other); ++at) {
    const std::string kind = lower_case(name_of(static_cast<ObjectKind>(at)));
    if (stem == kind + 's' || states_kind(remains, kind)) return true;
    hinted = hinted || stem.ends_with(kind + 's') || stem == kind || names_a_read_kind(folder, kind);
  }
  // A lone word or number, as in max-pods.json, was never a list of objects.
  const bool lone_value =
      !remains.text().empty() && !remains.mention({":", "{", "[", "<", "/"}) && remains.text().size() < 32;
  return (hinted && !lone_value) || is_bare_list(remains) ||
         remains.mention(
             {"nodeinfo:", "allocatable:", "containerstatuses:", "disruptionsallowed:", "yarn.scheduler.",
              "{nodes:{node:", "<nodes><node>", "schedulerinfo", "nodelabelinfo", "{remoteexception:"});
}

}  // namespace stowage
