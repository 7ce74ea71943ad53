# The command, the headers, the static library, and the files for find_package(sameish).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sameish)

install(TARGETS sameish_cli)
install(TARGETS sameish EXPORT sameish-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/sameish TYPE INCLUDE)
install(EXPORT sameish-targets NAMESPACE sameish:: DESTINATION ${package_folder})

configure_file(cmake/sameish-config.cmake.in sameish-config.cmake @ONLY)
write_basic_package_version_file(sameish-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/sameish-config.cmake
  ${PROJECT_BINARY_DIR}/sameish-config-version.cmake DESTINATION ${package_folder})
