driver_sources += files('scan.c', 'sort.c')
