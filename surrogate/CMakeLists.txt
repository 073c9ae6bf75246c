find_package(Eigen3 3.4 REQUIRED NO_MODULE)
pkg_check_modules(nlopt REQUIRED IMPORTED_TARGET GLOBAL nlopt)

stowage_library(surrogate
  SOURCES
    accuracy.cpp
    kernel.cpp
    likelihood.cpp
    minimizer.cpp
    regressor.cpp
    warp.cpp
  LINKS Eigen3::Eigen PkgConfig::nlopt)
