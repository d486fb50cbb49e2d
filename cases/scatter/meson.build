case_sources += files(
  'battery.c',
  'case.c',
  'choose.c',
  'csv.c',
  'engine.c',
  'input.c',
  'judge.c',
  'methods.c',
  'partition.c',
  'problem.c',
  'reference.c',
  'remark.c',
  'study.c',
  'user.c',
)

nvcc_modules += [{'name': 'scatter-cub', 'source': files('cub.cu')}]
