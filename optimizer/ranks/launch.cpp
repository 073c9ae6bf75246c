#include "optimizer/ranks/launch.hpp"

#include <cstdlib>
#include <limits>
#include <string_view>

#include "base/text.hpp"
#include "cluster/input_error.hpp"

namespace stowage {
namespace {

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

int number_in(const char* variable, int least, int most) {
  const char* const value = std::getenv(variable);
  const std::string_view text = value != nullptr ? value : "";
  const auto number = parse_number<int>(text);
  if (!number || *number < least || *number > most)
    throw InputError({.field = variable}, text,
                     "is not what mpirun or srun would set; unset it to run alone");
  return *number;
}

Launch launch_from(const char* size_variable, const char* rank_variable, bool can_connect) {
  const int size = number_in(size_variable, 1, std::numeric_limits<int>::max());
  if (size == 1) return {};
  return {number_in(rank_variable, 0, size - 1), size, can_connect};
}

}  // namespace

Launch find_launch() {
  // Inside a Slurm job, mpirun's ranks inherit Slurm's variables too, which then describe its daemons.
  if (is_set("OMPI_COMM_WORLD_SIZE"))
    return launch_from("OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", true);
  // SLURM_NTASKS will not do: a batch script has it too, and is one process.
  if (is_set("SLURM_STEP_NUM_TASKS"))
    return launch_from("SLURM_STEP_NUM_TASKS", "SLURM_PROCID", is_set("PMIX_RANK") || is_set("PMI_RANK"));
  return {};
}

}  // namespace stowage
