# What the public libraries link. They are static, so a program that finds the installed package needs the same:
# this file is installed with it. `stowage_finding` is REQUIRED or QUIET, and `stowage_missing` lists what is not there.

set(stowage_missing "")

macro(stowage_find_package name)
  find_package(${name} ${ARGN} ${stowage_finding})
  if(NOT ${name}_FOUND)
    list(APPEND stowage_missing ${name})
  endif()
endmacro()

macro(stowage_find_module target module)
  pkg_check_modules(${target} ${stowage_finding} IMPORTED_TARGET GLOBAL ${module})
  if(NOT ${target}_FOUND)
    list(APPEND stowage_missing ${module})
  endif()
endmacro()

stowage_find_package(PkgConfig)
stowage_find_package(Threads)

stowage_find_package(absl)
stowage_find_package(Boost COMPONENTS serialization)
stowage_find_package(CURL 7.77)
stowage_find_package(Eigen3 3.4 NO_MODULE)
stowage_find_package(fmt)
stowage_find_package(nlohmann_json)
stowage_find_package(OpenSSL 3)
stowage_find_package(pagmo)
stowage_find_package(pugixml)
stowage_find_package(simdjson)
stowage_find_package(TBB)
stowage_find_package(ZLIB)

stowage_find_module(CLP clp)
stowage_find_module(httplib cpp-httplib)
stowage_find_module(icu icu-uc)
stowage_find_module(libyaml yaml-0.1)
stowage_find_module(nlopt nlopt)
stowage_find_module(xxhash libxxhash)
