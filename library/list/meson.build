library_sources += files('aggregated.c', 'list.c', 'partition.c')
