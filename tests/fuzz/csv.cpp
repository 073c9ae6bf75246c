#include "base/phrases.hpp"
#include "formats/csv/cluster_reader.hpp"
#include "formats/csv/field.hpp"
#include "formats/csv/records.hpp"
#include "tests/fuzz/harness.hpp"

namespace stowage::fuzz {

/// A CSV cluster, with a form feed between one table and the next.
void try_input(std::string_view input) {
  const std::string row = "first," + csv_field(input) + ",last";
  CsvRecords records(row, ',', {});
  require(records.next() && records.problem().empty() && records.cells().size() == 3,
          "a field stays one cell");

  std::vector<std::filesystem::path> files;
  for (const char* name : {"nodes.csv", "pods.csv", "forecast.csv", "colocation.csv"}) {
    const std::string_view table = input.substr(0, input.find('\f'));
    input.remove_prefix(std::min(input.size(), table.size() + 1));
    if (!table.empty()) files.push_back(as_file(name, table));
  }
  accepts([&] {
    std::vector<std::string> warnings;
    const Snapshot snapshot = read_csv_cluster(files, warnings);
    for (const Pod& pod : snapshot.pods)
      require(pod.node.empty() || snapshot.find_node(pod.node), "a pod's node is listed");
    for (const std::string& warning : warnings)
      require(printable(warning) == warning, "a warning is printable");
  });
}

}  // namespace stowage::fuzz
