# Ranks are told apart by Open MPI's environment variables, so no other MPI will do.
set(MPI_CXX_SKIP_MPICXX ON)
set(MPI_DETERMINE_LIBRARY_VERSION ON)
find_package(MPI QUIET COMPONENTS CXX)
find_package(boost_mpi QUIET CONFIG)
if(MPI_CXX_FOUND AND MPI_CXX_LIBRARY_VERSION_STRING MATCHES "Open MPI" AND boost_mpi_FOUND)
  set(mpi_is_here ON)
endif()
cmake_dependent_option(STOWAGE_MPI "Spread a search over MPI ranks" ON "mpi_is_here" OFF)

stowage_library(ranks
  SOURCES
    task_pool.cpp
    follower.cpp
    launch.cpp
    leader.cpp
    messages.cpp
  USES optimizer
  LINKS Boost::serialization)

if(STOWAGE_MPI)
  target_sources(stowage_ranks PRIVATE mpi_transport.cpp)
  target_link_libraries(stowage_ranks PRIVATE Boost::mpi MPI::MPI_CXX)
else()
  target_sources(stowage_ranks PRIVATE no_transport.cpp)
endif()
set(STOWAGE_HAS_MPI ${STOWAGE_MPI} CACHE INTERNAL "Whether the command is built with MPI")
