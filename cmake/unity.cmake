# Most of the time that a file takes to compile goes to headers and templates that its neighbours use too. So the
# sources that a target has in one folder compile as one unit, and their private names must differ.

function(stowage_compile_by_folder target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(home ${target} SOURCE_DIR)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${home})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
                        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

get_property(targets GLOBAL PROPERTY STOWAGE_TARGETS)
foreach(target IN LISTS targets)
  stowage_compile_by_folder(${target})
endforeach()
