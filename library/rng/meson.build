library_sources += files('rng.c')
