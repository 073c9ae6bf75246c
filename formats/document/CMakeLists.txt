target_sources(stowage_formats
  PRIVATE
    binding.cpp
    field.cpp
    limits.cpp
    resources_binding.cpp
    schema.cpp
    value.cpp)
target_link_libraries(stowage_formats PRIVATE nlohmann_json::nlohmann_json)
