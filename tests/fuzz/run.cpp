#include "cluster/run.hpp"

#include "cluster/snapshot.hpp"
#include "formats/run/archive.hpp"
#include "formats/run/envelope.hpp"
#include "formats/run/summary_file.hpp"
#include "tests/fuzz/harness.hpp"

namespace stowage::fuzz {

/// A run's files. No mutation passes a checksum, so the archives also get the bytes behind each header.
void try_input(std::string_view input) {
  constexpr std::size_t header_size = 32;
  const std::filesystem::path file = as_file("run", input);
  if (input.starts_with('{')) accepts([&] { read_summary(file); });
  accepts([&] { read_envelope(file, Contents::snapshot); });
  accepts([&] { read_envelope(file, Contents::steps, 2); });

  const auto payload_at = [&](std::size_t start) {
    return start < input.size() && input.size() - start > header_size
               ? std::string(input.substr(start + header_size))
               : "";
  };
  accepts([&] { archived(restored<Snapshot>(payload_at(0), file)); });
  accepts([&] { archived(restored<Roster>(payload_at(0), file)); });
  accepts([&] { archived(restored<PlanSteps>(payload_at(input.rfind("STOWAGE\n")), file)); });
}

}  // namespace stowage::fuzz
