find_package(nlohmann_json REQUIRED)

add_subdirectory(rig)

stowage_kubernetes_tests(deploy SUITES Deploy SOURCES deploy_test.cpp)
