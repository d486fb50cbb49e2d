driver_sources += files('advice.c', 'devices.c', 'document.c', 'grid.c', 'plot.c', 'summary.c')
