#include "apps/run_output.hpp"

#include "cluster/input_error.hpp"
#include "formats/run/summary_file.hpp"

namespace stowage {

void refuse_run_file(const std::filesystem::path& output, const std::filesystem::path& folder) {
  std::error_code missing;
  const std::filesystem::path file = std::filesystem::canonical(output, missing);
  if (missing || !std::filesystem::equivalent(file.parent_path(), folder, missing)) return;
  const std::string name = file.filename().string();
  if (name == summary_name || name == checkpoint_name || name == lock_name || is_data_file_name(name)) {
    throw InputError({output.string()}, "is part of the run; write to another file");
  }
}

}  // namespace stowage
