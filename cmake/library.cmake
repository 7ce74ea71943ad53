# The library. Optimising takes most of a build, so a folder gets only the level that pays: -O3 where
# the hot loops are, -O2 for the code that calls them, and -O1 for what only passes results on.
set(folders_at_O2 "cluster|io|match|reason|report|score")
set(folders_at_O1 "generate|jobs|serve|study")

function(sameish_library_part target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
  target_link_libraries(${target} PRIVATE sameish_dependencies)
  # The same objects go into the Python module. Hidden symbols let them inline as in a program.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  sameish_compile_by_folder(${target})
endfunction()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.cpp)
set(hot_sources ${library_sources})
list(FILTER hot_sources EXCLUDE REGEX "^src/(${folders_at_O2}|${folders_at_O1})/")
list(TRANSFORM hot_sources PREPEND ${PROJECT_SOURCE_DIR}/)
add_library(sameish STATIC ${hot_sources})
add_library(sameish::sameish ALIAS sameish)
target_compile_features(sameish PUBLIC cxx_std_20)
set_source_files_properties(src/core/version.cpp PROPERTIES
  COMPILE_DEFINITIONS SAMEISH_VERSION="${PROJECT_VERSION}")
sameish_library_part(sameish)

set_source_files_properties(src/serve/http_server.cpp PROPERTIES COMPILE_OPTIONS "${httplib_CFLAGS}")
foreach(level O2 O1)
  set(sources ${library_sources})
  list(FILTER sources INCLUDE REGEX "^src/(${folders_at_${level}})/")
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
  add_library(sameish_${level} OBJECT ${sources})
  target_compile_options(sameish_${level} PRIVATE $<$<CONFIG:Release>:-${level}>)
  sameish_library_part(sameish_${level})
  target_sources(sameish PRIVATE $<TARGET_OBJECTS:sameish_${level}>)
endforeach()

# A list of words becomes a string literal, which its reader includes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/text/given_names.txt)
file(READ src/text/given_names.txt given_names)
file(CONFIGURE OUTPUT generated/given_names.inc CONTENT "R\"(@given_names@)\"\n" @ONLY)
target_include_directories(sameish PRIVATE ${PROJECT_BINARY_DIR}/generated)
