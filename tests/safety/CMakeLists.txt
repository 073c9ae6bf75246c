# From a dump to its plans: what a legal plan must still not do to a cluster.
stowage_tests(safety
  SOURCES
    cases_test.cpp
    moves_test.cpp
    releases_test.cpp
    trial.cpp
  USES optimizer scheduler formats test_clusters)
