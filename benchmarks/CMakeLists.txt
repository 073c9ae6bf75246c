find_package(pagmo REQUIRED)
find_package(TBB REQUIRED)

add_executable(test_problems test_problems.cpp)
target_link_libraries(test_problems PRIVATE stowage::optimizer fmt::fmt Pagmo::pagmo TBB::tbb)
stowage_compile_options(test_problems)

add_executable(roadef roadef.cpp roadef_problem/costs.cpp roadef_problem/instance.cpp roadef_problem/rules.cpp)
target_link_libraries(roadef PRIVATE stowage::planner stowage::formats fmt::fmt)
stowage_compile_options(roadef)
