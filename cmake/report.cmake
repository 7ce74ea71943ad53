# The page of report.html is compiled into the library.
find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js)
sameish_require(CHART_JS Chart.js)
set(page ${PROJECT_SOURCE_DIR}/src/report/page)
file(GLOB page_files CONFIGURE_DEPENDS ${page}/*)
add_custom_command(OUTPUT page_template.cpp
  COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -DCHART_JS=${CHART_JS} -DOUTPUT=page_template.cpp
    -P ${CMAKE_CURRENT_LIST_DIR}/embed_page.cmake
  DEPENDS ${page_files} ${CHART_JS} ${CMAKE_CURRENT_LIST_DIR}/embed_page.cmake)
target_sources(sameish PRIVATE page_template.cpp)
