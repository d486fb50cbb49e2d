case_sources += files('exact.c', 'cells.c', 'heading.c', 'keys.c', 'rows.c')
