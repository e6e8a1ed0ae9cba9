target_link_libraries(${program} PRIVATE z3)
