#include "live/snapshot/live_snapshot.hpp"

#include "base/phrases.hpp"
#include "formats/kubernetes/assemble.hpp"
#include "formats/kubernetes/dump_reader.hpp"
#include "live/snapshot/objects.hpp"

namespace stowage {

LoadedSnapshot read_live_snapshot(const KubeClient& client,
                                  const std::function<void(std::string_view, nlohmann::json&)>& adjust) {
  SnapshotDraft draft;
  add_objects(client, adjust, draft);
  Inventory inventory;
  read_dump(*draft.read("the snapshot of " + client.server()), inventory);
  LoadedSnapshot loaded;
  loaded.snapshot = assemble_snapshot(std::move(inventory), loaded.warnings);
  for (std::string& warning : loaded.warnings) warning = printable(warning);
  return loaded;
}

}  // namespace stowage
