pkg_check_modules(CLP REQUIRED IMPORTED_TARGET clp)

stowage_library(planner
  SOURCES
    aim.cpp
    bounds/fluid.cpp
    bounds/linear_program.cpp
    bounds/relaxation.cpp
    duties.cpp
    greedy.cpp
    inspect.cpp
    local_search.cpp
    moves/exchanges.cpp
    moves/packer.cpp
    moves/rebuild.cpp
    moves/reshaper.cpp
    moves/shove.cpp
    outcome.cpp
    planner.cpp
    replay.cpp
    standby_room.cpp
    state.cpp
    survey.cpp
    thermostat.cpp
    verify.cpp
    waves/deadlocks.cpp
    waves/rematch.cpp
    waves/sequencer.cpp
    waves/wave_builder.cpp
  USES models
  LINKS PkgConfig::CLP)
