target_sources(gputoken-cli PRIVATE cicc.c host_calls.c nvcc.c plan.c second_parse.c spaced_launches.c
               stub.c)
configure_file(${PROJECT_SOURCE_DIR}/runtime-host/nvcc/stub.h
               ${PROJECT_BINARY_DIR}/share/gputoken/nvcc-stub.h COPYONLY)
