# What the public libraries link. They are static, so a program that finds the installed package needs the same:
# this file is installed with it.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

find_package(Boost REQUIRED COMPONENTS serialization)
find_package(CURL 7.77 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(pagmo REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)

pkg_check_modules(CLP REQUIRED IMPORTED_TARGET GLOBAL clp)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
pkg_check_modules(libyaml REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)
pkg_check_modules(nlopt REQUIRED IMPORTED_TARGET GLOBAL nlopt)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
