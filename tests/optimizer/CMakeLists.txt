stowage_tests(optimizer
  SOURCES
    backtest_test.cpp
    archive_test.cpp
    checkpoint_test.cpp
    choose_test.cpp
    history_test.cpp
    search/hypervolume_test.cpp
    search/proposal_test.cpp
  USES optimizer
  LINKS PkgConfig::xxhash)

stowage_tests(optimize
  SOURCES
    cases_test.cpp
    catalog_properties_test.cpp
    catalog_test.cpp
    earlier_run_test.cpp
    extensions_test.cpp
    production_test.cpp
    properties_test.cpp
    standby_test.cpp
    steady_test.cpp
    task_test.cpp
  USES optimizer formats test_clusters)
