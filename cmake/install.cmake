include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The libraries.
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Stowage)
list(TRANSFORM public_libraries PREPEND stowage_ OUTPUT_VARIABLE libraries)
install(TARGETS ${libraries} EXPORT StowageTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
foreach(header IN LISTS public_headers supporting_headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${published_headers}/stowage/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/stowage/${folder})
endforeach()

install(EXPORT StowageTargets NAMESPACE stowage:: DESTINATION ${package})
# Every later release serves a program that was written for this one.
write_basic_package_version_file(StowageConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/StowageConfig.cmake cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/StowageConfigVersion.cmake
        DESTINATION ${package})

# The manual keeps its place beside the files that it links to.
set(shared ${CMAKE_INSTALL_DATADIR}/stowage)
install(FILES LICENSE README.md DESTINATION ${shared})
# The practice cluster needs the checkout.
install(DIRECTORY deploy docs examples DESTINATION ${shared} PATTERN practice EXCLUDE)

# What is compiled or linked in brings no package, and so no notice, of its own.
foreach(source libcli11-dev libeigen3-dev libjs-d3 libsqlitecpp-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${source}/copyright DESTINATION ${shared}/notices RENAME ${source} OPTIONAL)
endforeach()

if(STOWAGE_COMMAND)
  set(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

  install(TARGETS stowage)
  install(FILES ${PROJECT_BINARY_DIR}/stowage.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES apps/shell/stowage.bash DESTINATION ${bash} RENAME stowage)
  install(FILES apps/shell/stowage.bash DESTINATION ${bash} RENAME kubectl-stowage)
  install(FILES apps/shell/stowage.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _stowage)

  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
  file(CREATE_LINK stowage ${PROJECT_BINARY_DIR}/links/kubectl-stowage SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/links/kubectl-stowage TYPE BIN)
  install(PROGRAMS apps/shell/kubectl_complete-stowage TYPE BIN)

  include(cmake/package.cmake)
endif()
