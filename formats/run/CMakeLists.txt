target_sources(stowage_formats
  PRIVATE
    archive.cpp
    envelope.cpp
    run_reader.cpp
    run_writer.cpp
    summary_file.cpp)
target_link_libraries(stowage_formats PRIVATE Boost::serialization PkgConfig::xxhash)
