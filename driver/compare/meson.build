driver_sources += files('command.c', 'differences.c', 'judge.c', 'match.c', 'output.c',
                        'statistics.c')
