case_sources += files(
  'battery.c',
  'case.c',
  'check.c',
  'csv.c',
  'input.c',
  'measure.c',
  'problem.c',
  'reference.c',
  'remark.c',
  'user_kernel.c',
  'variants.c',
)

nvcc_modules += [{'name': 'scatter-cub', 'source': files('baselines/cub.cu')}]
