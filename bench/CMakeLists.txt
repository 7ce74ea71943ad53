# Each source is a program that a benchmark script drives, to time stages of the library.
file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${bench_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} ${source})
  target_include_directories(bench_${name} PRIVATE . ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(bench_${name} PRIVATE sameish sameish_dependencies)
endforeach()
