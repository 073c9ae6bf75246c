# `cpack` in the build folder makes stowage_VERSION_ARCH.deb.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME stowage)
set(CPACK_PACKAGE_CONTACT "The Stowage maintainers" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "multi-objective cluster optimizer")
set(CPACK_PACKAGE_DESCRIPTION "Stowage reads a snapshot of a Kubernetes or CSV cluster, and offers verified
plans that trade price against moves, hot spots and risk. It can carry a plan
out, pod by pod, and place new work under it.

The package holds the command, which is also a kubectl plugin, and the C++
libraries. Building against those takes the suggested packages.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, tzdata")

file(STRINGS scripts/packages.txt suggested REGEX "# library$")
list(TRANSFORM suggested REPLACE " .*" "")
list(JOIN suggested ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)

include(CPack)
