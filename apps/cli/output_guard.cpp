#include "apps/cli/output_guard.hpp"

#include <filesystem>

#include "cluster/input_error.hpp"
#include "formats/run/summary_file.hpp"

namespace stowage {
namespace {

namespace fs = std::filesystem;

bool belongs_to_a_run(const fs::path& file) {
  const std::string name = file.filename().string();
  if (name == lock_name || is_data_file_name(name)) return true;
  if (name != summary_name && name != checkpoint_name) return false;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(file.parent_path(), unreadable)) {
    const std::string beside = entry.path().filename().string();
    if (beside == lock_name || is_data_file_name(beside)) return true;
  }
  return false;
}

/// `value` may be FILE or NAME=FILE, or the folder of a CSV cluster.
bool leads_to(const std::string& value, const fs::path& file) {
  std::error_code missing;
  for (const fs::path path : {value, value.substr(value.find('=') + 1)}) {
    if (fs::equivalent(path, file, missing)) return true;
    if (file.extension() == ".csv" && fs::equivalent(path, file.parent_path(), missing)) return true;
  }
  return false;
}

}  // namespace

void refuse_harmful_output(const Arguments& arguments) {
  if (!arguments.values.contains("--output") || !arguments.has("--output")) return;
  const std::string& output = arguments.text("--output");
  std::error_code missing;
  const fs::path file = fs::canonical(output, missing);
  if (output == "-" || !fs::is_regular_file(file, missing)) return;
  if (belongs_to_a_run(file)) throw InputError({output}, "is part of the run; write to another file");
  for (const auto& [name, values] : arguments.values) {
    for (const std::string& value : values) {
      if (name != "--output" && leads_to(value, file))
        throw InputError({output}, "is also read as " + name + "; write to another file");
    }
  }
}

}  // namespace stowage
