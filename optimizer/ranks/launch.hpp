#pragma once

namespace stowage {

/// This process's place among those that mpirun or srun started together.
struct Launch {
  int rank = 0;
  int size = 1;              ///< 1 for a process that works alone, and must not initialise MPI.
  bool can_connect = false;  ///< Whether the launcher gave the ranks a way to find each other.
};

/// Reads the environment, and nothing else. Throws InputError for a variable that makes no sense.
Launch find_launch();

}  // namespace stowage
