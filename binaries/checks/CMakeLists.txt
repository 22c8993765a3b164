add_library(gputoken-shader-checks STATIC cases.c floats.c held.c layout.c record.c shadow.c sites.c
  terms.c)
target_link_libraries(gputoken-shader-checks PUBLIC gputoken-passes)
