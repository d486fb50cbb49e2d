driver_sources += files('command.c')
