target_sources(stowage_formats PRIVATE prices.cpp)
