target_sources(stowage_formats
  PRIVATE
    choices.cpp
    config.cpp
    settings_binding.cpp)
