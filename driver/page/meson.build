driver_sources += files('claims.c', 'figures.c', 'html.c', 'json.c', 'page.c', 'tables.c')
driver_sources += files('../report/copies.c', '../report/groups.c')
