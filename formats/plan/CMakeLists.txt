target_sources(stowage_formats
  PRIVATE
    plan_file.cpp)
