// Takes the place of mpi_post.cpp in a build without MPI.
#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "optimizer/ranks/post.hpp"

namespace stowage {

std::unique_ptr<Post> open_post(const Launch& launch) {
  throw InputError(
      fmt::format("started as {} ranks, but built without MPI; start one process, or build with Open MPI and "
                  "Boost.MPI",
                  launch.size));
}

}  // namespace stowage
