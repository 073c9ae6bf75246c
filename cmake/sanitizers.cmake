# The presets in CMakePresets.json set these.

set(STOWAGE_SANITIZE "" CACHE STRING "Build everything under these sanitizers, as in -fsanitize: address,undefined")
option(STOWAGE_FUZZ "Build the fuzz targets. Needs Clang" OFF)

if(STOWAGE_SANITIZE)
  add_compile_options(-fsanitize=${STOWAGE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -g1
                      -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${STOWAGE_SANITIZE})
endif()

if(STOWAGE_SANITIZE MATCHES thread)
  add_compile_definitions(STOWAGE_THREAD_SANITIZER)
endif()

if(STOWAGE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
