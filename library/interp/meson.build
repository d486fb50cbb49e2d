library_sources += files('field.c', 'interp.c', 'linear.c', 'spline.c', 'validate.c')
