stowage_library(base SOURCES parallel.cpp phrases.cpp pipeline.cpp text.cpp unicode.cpp LINKS PkgConfig::icu TBB::tbb)
