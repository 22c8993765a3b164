add_library(gputoken-ptx STATIC edits.c forwarders.c heap.c instrument.c julia.c lines.c module.c names.c
            registers.c sites.c types.c words.c)
target_link_libraries(gputoken-ptx PUBLIC gputoken-passes)
