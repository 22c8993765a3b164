add_library(gputoken-shader-checks STATIC floats.c layout.c record.c shadow.c sites.c)
target_link_libraries(gputoken-shader-checks PUBLIC gputoken-passes)
