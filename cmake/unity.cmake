# Compiles the sources of each folder of `target` as one. Most of a build goes to parsing the same
# headers and instantiating the same templates, and this does that once for a folder.
function(sameish_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  # Highway's sources include themselves once for each instruction set.
  list(FILTER sources EXCLUDE REGEX "/simd/")
  if(SAMEISH_FILE_BY_FILE)
    list(FILTER sources EXCLUDE REGEX "${SAMEISH_FILE_BY_FILE}")
  endif()
  foreach(source ${sources})
    if(source MATCHES "^${PROJECT_SOURCE_DIR}/(src/match/records|src/[a-z]+|cli|tests/[a-z]+)/")
      string(MAKE_C_IDENTIFIER ${CMAKE_MATCH_1} folder)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endif()
  endforeach()
endfunction()
