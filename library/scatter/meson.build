library_sources += files('choose.c', 'engine.c', 'partition.c', 'scatter.c', 'sorted.c')
