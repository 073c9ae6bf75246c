target_sources(stowage_formats
  PRIVATE
    write_file.cpp)
