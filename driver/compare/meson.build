driver_sources += files('command.c', 'differences.c', 'errors.c', 'inputs.c', 'judge.c', 'match.c', 'output.c',
                        'statistics.c')
