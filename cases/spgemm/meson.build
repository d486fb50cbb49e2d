case_sources += files(
  'case.c',
  'check.c',
  'generate.c',
  'matrix.c',
  'problem.c',
  'reference.c',
  'report.c',
  'run.c',
  'user.c',
)

subdir('auto')
subdir('baselines')
subdir('block')
subdir('esc')
subdir('formats')
