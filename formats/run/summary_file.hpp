#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "cluster/run.hpp"

namespace stowage {

inline constexpr std::string_view run_format = "stowage.run/2";

/// Raised whenever the same input can give another snapshot than it did, and so another fingerprint.
inline constexpr int current_reading = 2;

inline constexpr std::string_view summary_name = "run.json";
inline constexpr std::string_view checkpoint_name = "checkpoint.bin";
inline constexpr std::string_view lock_name = "stowage.lock";

/// What run.json holds. The files that it names are named after their checksums and written before it, so
/// replacing it switches the whole run at once.
struct SummaryFile {
  RunSummary summary;
  std::string snapshot_file;
  std::string plans_file;
  int reading = 1;  ///< The `current_reading` of the release that wrote it. 0.1 wrote none.
};

/// "snapshot-0123456789abcdef.bin", for the `part` "snapshot" or "plans".
std::string data_file_name(std::string_view part, std::string_view bytes);
bool is_data_file_name(std::string_view name);

std::string summary_json(SummaryFile contents);

/// Throws InputError when it is newer, malformed, or no longer matches its checksum.
SummaryFile read_summary(const std::filesystem::path& file);

}  // namespace stowage
