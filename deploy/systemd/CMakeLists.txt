configure_file(tensorvetd.service.in tensorvetd.service @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tensorvetd.service tensorvetd.socket
        DESTINATION lib/systemd/system)
install(FILES tensorvet.sysusers DESTINATION lib/sysusers.d RENAME tensorvet.conf)
