// Takes the place of mpi_transport.cpp in a build without MPI.
#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "optimizer/ranks/transport.hpp"

namespace stowage {

std::unique_ptr<Transport> open_transport(const Launch& launch) {
  throw InputError(
      fmt::format("started as {} ranks, but built without MPI; start one process, or build with Open MPI and "
                  "Boost.MPI",
                  launch.size));
}

}  // namespace stowage
