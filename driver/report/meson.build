driver_sources += files('advice.c', 'causes.c', 'common_points.c', 'copies.c', 'demands.c', 'devices.c', 'document.c', 'grid.c',
                        'groups.c', 'plot.c', 'sheet.c', 'summary.c')
