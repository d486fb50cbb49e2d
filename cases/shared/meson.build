case_sources += files('exact.c', 'keys.c', 'npy.c')
