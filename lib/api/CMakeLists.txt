add_library(tv_owned_result STATIC owned_result.c)
target_link_libraries(tv_owned_result PUBLIC tv_base)
