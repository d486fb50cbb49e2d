case_sources += files('edges.c', 'file.c', 'market.c', 'npz.c')
