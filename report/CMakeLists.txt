# What users' programs link. It needs only the C library and Jansson.
add_library(gputoken-report-core STATIC
  advice.c findings.c from_errors.c from_profile.c merge.c save.c schema.c sources.c string_tools.c text.c
  validate.c wording.c)
target_include_directories(gputoken-report-core PUBLIC ${JANSSON_INCLUDE_DIRS})

# The same with Jansson inside and hidden, so that a host library needs no other.
find_library(GPUTOKEN_JANSSON_ARCHIVE libjansson.a HINTS ${JANSSON_LIBRARY_DIRS} REQUIRED)
add_library(gputoken-report-embedded INTERFACE)
target_link_libraries(gputoken-report-embedded INTERFACE gputoken-report-core ${GPUTOKEN_JANSSON_ARCHIVE})
target_link_options(gputoken-report-embedded INTERFACE LINKER:--exclude-libs,libjansson.a)

add_library(gputoken-report STATIC compare.c html.c)
target_link_libraries(gputoken-report PUBLIC gputoken-report-core PkgConfig::GLIB PkgConfig::JANSSON)

set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
set_source_files_properties(html.c PROPERTIES COMPILE_DEFINITIONS GPUTOKEN_PAGE="${page}"
                            OBJECT_DEPENDS "${page}/page.html;${page}/page.css;${page}/page.js;${page}/widgets.js")
