library_sources += files('field.c', 'interp.c', 'layout.c', 'linear.c', 'spline.c', 'validate.c')
