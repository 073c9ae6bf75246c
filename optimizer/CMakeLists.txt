stowage_library(optimizer
  SOURCES
    archive.cpp
    backtest.cpp
    baselines.cpp
    checkpoint.cpp
    choose.cpp
    front_search.cpp
    optimize.cpp
    pareto_search.cpp
    policy.cpp
    reference_box.cpp
    schedule.cpp
    search/evolution.cpp
    search/exploration.cpp
    search/hypervolume.cpp
    search/landscape.cpp
    search/latin_hypercube.cpp
    search/proposal.cpp
    search/rays.cpp
    search/refinement.cpp
    search/selection.cpp
    search/training_set.cpp
    task.cpp
    work_budget.cpp
    workers.cpp
  USES planner surrogate
  LINKS Boost::serialization PkgConfig::xxhash Eigen3::Eigen Pagmo::pagmo)
