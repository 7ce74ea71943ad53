file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/../scripts/packages/build.txt sameish_packages REGEX "^[^#]")
list(JOIN sameish_packages " " sameish_packages)

# Stops unless the variable `found` is true, and says how to install all that the build needs.
function(sameish_require found name)
  if(NOT ${found})
    # CMake does not wrap an indented line.
    message(FATAL_ERROR "${name} was not found. On Debian 12, this installs all that sameish needs:\n"
      "  sudo apt-get install ${sameish_packages}")
  endif()
endfunction()
