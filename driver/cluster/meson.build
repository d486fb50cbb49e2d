driver_sources += files('merge.c')
