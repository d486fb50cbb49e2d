driver_sources += files('claims.c', 'failures.c', 'figures.c', 'html.c', 'json.c', 'page.c',
                        'tables.c')
