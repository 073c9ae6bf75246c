add_executable(forecasts forecasts.cpp)
target_link_libraries(forecasts PRIVATE stowage::formats stowage::optimizer fmt::fmt)
stowage_compile_options(forecasts)

add_executable(test_problems test_problems.cpp)
target_link_libraries(test_problems PRIVATE stowage::optimizer fmt::fmt Pagmo::pagmo TBB::tbb)
stowage_compile_options(test_problems)

add_executable(roadef roadef.cpp roadef_problem/costs.cpp roadef_problem/instance.cpp roadef_problem/rules.cpp)
target_link_libraries(roadef PRIVATE stowage::planner stowage::formats fmt::fmt)
stowage_compile_options(roadef)

add_library(benchmark_flags STATIC flags.cpp)
target_link_libraries(benchmark_flags PUBLIC stowage::cluster fmt::fmt)
stowage_compile_options(benchmark_flags)

add_executable(generate_cluster generate_cluster.cpp generated_cluster/invent.cpp generated_cluster/json_file.cpp
               generated_cluster/list.cpp generated_cluster/place.cpp generated_cluster/pod_objects.cpp)
target_link_libraries(generate_cluster PRIVATE benchmark_flags)
stowage_compile_options(generate_cluster)

add_executable(surrogate_study surrogate_study.cpp policy_study/inputs.cpp policy_study/methods.cpp
               policy_study/trial.cpp)
target_link_libraries(surrogate_study PRIVATE benchmark_flags stowage::formats stowage::optimizer Pagmo::pagmo)
stowage_compile_options(surrogate_study)

add_executable(compare_fronts compare_fronts.cpp)
target_link_libraries(compare_fronts PRIVATE benchmark_flags stowage::formats stowage::optimizer)
stowage_compile_options(compare_fronts)

add_executable(placement placement.cpp)
target_link_libraries(placement PRIVATE benchmark_flags stowage::formats stowage::scheduler)
stowage_compile_options(placement)

add_executable(dispatch dispatch.cpp)
target_link_libraries(dispatch PRIVATE benchmark_flags stowage::scheduler)
stowage_compile_options(dispatch)

add_executable(week week.cpp simulated_week/churn.cpp simulated_week/keepers.cpp simulated_week/world.cpp)
target_link_libraries(week PRIVATE benchmark_flags stowage::loop)
stowage_compile_options(week)

add_executable(request_sizes request_sizes.cpp)
target_link_libraries(request_sizes PRIVATE benchmark_flags stowage::sizing)
stowage_compile_options(request_sizes)

add_executable(steady steady.cpp)
target_link_libraries(steady PRIVATE benchmark_flags stowage::formats stowage::optimizer)
stowage_compile_options(steady)
