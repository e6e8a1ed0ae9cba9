install(FILES tensorvetd.service tensorvetd.socket
        DESTINATION lib/systemd/system)
install(FILES tensorvet.sysusers DESTINATION lib/sysusers.d RENAME tensorvet.conf)
