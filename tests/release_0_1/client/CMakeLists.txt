cmake_minimum_required(VERSION 3.25)
project(ClientOfRelease01 LANGUAGES CXX)

find_package(Stowage 0.1 REQUIRED COMPONENTS cluster formats models planner optimizer scheduler live)

add_executable(client enums.cpp main.cpp structs.cpp)
target_link_libraries(client PRIVATE stowage::formats stowage::live stowage::optimizer stowage::scheduler)
