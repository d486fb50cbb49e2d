driver_sources += files('command.c', 'differences.c', 'judge.c', 'match.c', 'output.c',
                        'statistics.c')
driver_sources += files('../results/samples.c', '../results/sheet.c', '../results/spelling.c')
