target_sources(stowage_formats
  PRIVATE
    job_fields.cpp
    job_list.cpp
    job_manifest.cpp
    job_reader.cpp
    workload_object.cpp)
