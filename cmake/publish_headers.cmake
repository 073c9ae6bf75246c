# Other programs include <stowage/optimizer/optimize.hpp>, so that our folders' names cannot clash with theirs.
# They get copies of the public headers, which include each other in that way too, and no internal header.

include(${CMAKE_CURRENT_LIST_DIR}/public_headers.cmake)

set(published_headers ${PROJECT_BINARY_DIR}/include)
foreach(header IN LISTS public_headers supporting_headers)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${PROJECT_SOURCE_DIR}/${header} text)
  string(REGEX REPLACE "#include \"([^\"]*)\"" "#include <stowage/\\1>" text "${text}")
  file(GENERATE OUTPUT ${published_headers}/stowage/${header} CONTENT "${text}")
endforeach()
