# In the order in which they are asked. Each is the file NAME.cpp, which defines `RuleType NAME_rule()`.
set(rules
  anti_affinity
  affinity
  spread
  host_ports
  colocation
  terminating_share
  reserve
  partition
  queue_maximum
  least_nodes)

set(declarations "")
set(calls "")
foreach(rule IN LISTS rules)
  target_sources(stowage_models PRIVATE ${rule}.cpp)
  string(APPEND declarations "RuleType ${rule}_rule();\n")
  string(APPEND calls "${rule}_rule(), ")
endforeach()
configure_file(rule_types.cpp.in rule_types.cpp @ONLY)

target_sources(stowage_models PRIVATE apart_floors.cpp)

# Capacity and the fixed rules are asked of every trial move, so they are plain functions.
target_sources(stowage_models PRIVATE capacity.cpp eligibility.cpp ${CMAKE_CURRENT_BINARY_DIR}/rule_types.cpp)
