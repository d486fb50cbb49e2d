case_sources += files(
  'battery.c',
  'case.c',
  'check.c',
  'generate.c',
  'matrix.c',
  'other_values.c',
  'problem.c',
  'reference.c',
  'report.c',
  'run.c',
  'survey.c',
  'user.c',
)

subdir('auto')
subdir('baselines')
subdir('block')
subdir('esc')
subdir('formats')
