# Writes `output`, which defines what assets.hpp declares. Each asset's file is given as -DNAME=PATH.

cmake_policy(VERSION 3.25)

set(source "#include \"apps/page/assets.hpp\"\n")
foreach(name skeleton style report_script console_script d3 d3_licence)
  file(READ ${${name}} text)
  string(TOLOWER "${text}" lower)
  if(NOT name STREQUAL "skeleton" AND lower MATCHES "</script|</style|<!--|\\)asset\"")
    message(FATAL_ERROR "${${name}} holds ${CMAKE_MATCH_0}, so it cannot be embedded")
  endif()
  string(APPEND source "const std::string_view stowage::assets::${name} = R\"asset(${text})asset\";\n")
endforeach()
file(WRITE ${output} "${source}")
