cmake_minimum_required(VERSION 3.25)
project(Stowage VERSION 0.1.0 DESCRIPTION "A multi-objective cluster optimizer" LANGUAGES C CXX)

option(STOWAGE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(STOWAGE_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(STOWAGE_WERROR "Treat compiler warnings as errors" ${PROJECT_IS_TOP_LEVEL})
option(STOWAGE_FUZZ "Build everything under sanitizers, and the fuzz targets. Needs Clang" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER "")
  endif()
endif()

if(STOWAGE_FUZZ)
  add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined,fuzzer-no-link
                      -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/targets.cmake)

find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)

add_subdirectory(cluster)
add_subdirectory(formats)

add_subdirectory(surrogate)

add_subdirectory(models)
add_subdirectory(planner)
add_subdirectory(optimizer)
add_subdirectory(scheduler)
add_subdirectory(live)
add_subdirectory(service)
add_subdirectory(apps)

if(STOWAGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(STOWAGE_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
