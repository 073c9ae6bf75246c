stowage_library(surrogate
  SOURCES
    accuracy.cpp
    kernel.cpp
    likelihood.cpp
    minimizer.cpp
    regressor.cpp
    warp.cpp
  LINKS Eigen3::Eigen PkgConfig::nlopt)
