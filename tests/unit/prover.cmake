target_link_options(${program} PRIVATE LINKER:--wrap=isl_basic_set_sample_point)
