target_sources(stowage_formats
  PRIVATE
    choices.cpp
    config.cpp
    health_binding.cpp
    queue_tree.cpp
    queues_binding.cpp
    settings_binding.cpp)
