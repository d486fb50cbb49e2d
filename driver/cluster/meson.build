driver_sources += files('../base/map.c', 'merge.c')
