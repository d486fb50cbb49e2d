library_sources += files('field.c', 'interp.c', 'validate.c')
