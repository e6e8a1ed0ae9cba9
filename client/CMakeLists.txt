file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(tv_client STATIC ${sources} ../lib/host/paths.c)
target_include_directories(tv_client PUBLIC include)
target_link_libraries(tv_client PUBLIC tv_owned_result)

tensorvet_public_library(tv_client client tensorvet-client "Client of the tensorvet daemon")
install(DIRECTORY include/ TYPE INCLUDE)

add_subdirectory(python)
