target_sources(stowage_scheduler
  PRIVATE
    auction.cpp
    batcher.cpp
    fleet.cpp
    member.cpp
    merge.cpp
    room.cpp)
target_link_libraries(stowage_scheduler PRIVATE PkgConfig::xxhash)
