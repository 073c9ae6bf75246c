stowage_tests(loop
  SOURCES consolidator_test.cpp loops_test.cpp neighbours_test.cpp replica_history_test.cpp windows_test.cpp
  USES service test_clusters)
