stowage_kubernetes_tests(operate
  SUITES Chart FleetConsolidation Operate OperateSoak
  SOURCES
    ../../live/apply_fixture.cpp
    ../agent/served.cpp
    chart_test.cpp
    fleet_test.cpp
    operate_test.cpp
    operating.cpp
    soak_test.cpp)
target_link_libraries(operate_tests PRIVATE absl::strings)
add_dependencies(operate_tests stowage)

find_program(PROMTOOL promtool)
if(PROMTOOL)
  add_test(NAME Chart.Alerts COMMAND ${PROMTOOL} test rules ${CMAKE_CURRENT_SOURCE_DIR}/alerts_test.yaml)
endif()
