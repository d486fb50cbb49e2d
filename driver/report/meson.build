driver_sources += files('advice.c', 'advice_csv.c', 'choice.c', 'demands.c', 'pick.c', 'places.c',
                        'qualify.c', 'reasons.c', 'rules.c')
driver_sources += files('causes.c', 'common_points.c', 'copies.c', 'devices.c', 'document.c', 'grid.c',
                        'groups.c', 'plot.c', 'sheet.c', 'sheet_means.c', 'summary.c')
