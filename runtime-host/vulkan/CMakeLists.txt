add_library(gputoken-vulkan-buffer OBJECT vulkan_buffer.c)
target_link_libraries(gputoken-vulkan-buffer PRIVATE Vulkan::Vulkan)

# Users of a binding link their graphics API themselves.
add_library(gputoken-vulkan SHARED checks.c checks_on_queue.c vulkan.c)
target_include_directories(gputoken-vulkan PUBLIC include)
target_link_libraries(gputoken-vulkan PUBLIC gputoken-shader PRIVATE gputoken-vulkan-buffer Vulkan::Vulkan)
set_target_properties(gputoken-vulkan PROPERTIES SOVERSION 1)
gputoken_publish_headers(include)
