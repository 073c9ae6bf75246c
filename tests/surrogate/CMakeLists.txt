stowage_tests(surrogate
  SOURCES
    accuracy_test.cpp
    kernel_test.cpp
    minimizer_test.cpp
    regressor_test.cpp
    warp_test.cpp
  USES surrogate
  LINKS Eigen3::Eigen)
