driver_sources += files('command.c', 'differences.c', 'errors.c', 'inputs.c', 'judge.c', 'margins.c', 'match.c', 'output.c',
                        'statistics.c')
