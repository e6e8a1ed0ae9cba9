file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(tensorvet-cli ${sources})
set_target_properties(tensorvet-cli PROPERTIES OUTPUT_NAME tensorvet)
target_include_directories(tensorvet-cli PRIVATE ..)
target_link_libraries(tensorvet-cli PRIVATE tv_host Threads::Threads
                      $<TARGET_NAME_IF_EXISTS:tv_client> $<TARGET_NAME_IF_EXISTS:tv_store>)
install(TARGETS tensorvet-cli)
