driver_sources += files('scan.c', 'sort.c')
driver_sources += files('../../driver/device/local.c')
