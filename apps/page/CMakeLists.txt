find_program(STOWAGE_ESBUILD esbuild REQUIRED)
find_file(STOWAGE_D3 d3.min.js PATHS /usr/share /usr/local/share PATH_SUFFIXES javascript/d3 REQUIRED
          DOC "D3, version 3.5")
find_file(STOWAGE_D3_LICENCE copyright PATHS /usr/share/doc/libjs-d3 NO_DEFAULT_PATH REQUIRED DOC "D3's licence")

set(web ${CMAKE_CURRENT_SOURCE_DIR}/web)
set(bundles ${CMAKE_CURRENT_BINARY_DIR}/bundles)
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS web/*)

add_custom_command(OUTPUT assets.cpp
  COMMAND ${STOWAGE_ESBUILD} report=report_main.js console=console_main.js page=styles/page.css
          --bundle --log-level=warning --outdir=${bundles}
  COMMAND ${CMAKE_COMMAND} -Doutput=${CMAKE_CURRENT_BINARY_DIR}/assets.cpp
          -Dskeleton=${web}/page.html -Dstyle=${bundles}/page.css -Dreport_script=${bundles}/report.js
          -Dconsole_script=${bundles}/console.js -Dd3=${STOWAGE_D3} -Dd3_licence=${STOWAGE_D3_LICENCE}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${web_sources} embed.cmake ${STOWAGE_D3} ${STOWAGE_D3_LICENCE}
  WORKING_DIRECTORY ${web}
  COMMENT "Bundling the page"
  VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/assets.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

stowage_library(page
  SOURCES
    ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp
    html.cpp
    node_answers.cpp
    node_loads.cpp
    part_writer.cpp
    plan_part.cpp
    report.cpp
    roster_part.cpp
    run_facts.cpp
  USES formats json optimizer scheduler wording
  LINKS absl::strings OpenSSL::Crypto ZLIB::ZLIB)

stowage_library(console SOURCES console.cpp USES page service)
