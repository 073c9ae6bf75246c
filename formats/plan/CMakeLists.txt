target_sources(stowage_formats
  PRIVATE
    constraints_binding.cpp
    creation_binding.cpp
    manifest_binding.cpp
    plan_file.cpp
  provision_binding.cpp
    verbatim_bindings.cpp)
