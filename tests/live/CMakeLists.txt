find_package(nlohmann_json REQUIRED)

add_subdirectory(rig)

stowage_kubernetes_tests(deploy SUITES Deploy SOURCES deploy_test.cpp)
stowage_kubernetes_tests(steering SUITES Leases Steers SteersBy SOURCES lease_test.cpp steering_test.cpp USES live)
