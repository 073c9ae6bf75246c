target_sources(stowage_models
  PRIVATE
    assessment.cpp
    health_fit.cpp
    logistic.cpp)
target_link_libraries(stowage_models PRIVATE Eigen3::Eigen)
