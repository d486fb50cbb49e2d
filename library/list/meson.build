library_sources += files('list.c')
