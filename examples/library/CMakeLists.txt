# A program that uses Stowage's libraries. It takes the installed package, or, given -DSTOWAGE_GIT_URL=URL, builds
# Stowage from that repository.
cmake_minimum_required(VERSION 3.25)
project(CheapestPlan LANGUAGES CXX)

if(STOWAGE_GIT_URL)
  set(STOWAGE_GIT_TAG main CACHE STRING "The branch, tag or commit of Stowage to build")
  include(FetchContent)
  FetchContent_Declare(Stowage GIT_REPOSITORY ${STOWAGE_GIT_URL} GIT_TAG ${STOWAGE_GIT_TAG})
  FetchContent_MakeAvailable(Stowage)
else()
  find_package(Stowage 0.2 REQUIRED)
endif()

add_executable(cheapest_plan cheapest_plan.cpp)
target_link_libraries(cheapest_plan PRIVATE stowage::formats stowage::optimizer)
