case_sources += files(
  'battery.c',
  'case.c',
  'check.c',
  'input.c',
  'measure.c',
  'problem.c',
  'reference.c',
  'remark.c',
  'user_kernel.c',
  'variants.c',
  'formats/csv.c',
  'formats/items.c',
  'formats/key_column.c',
  'formats/numpy.c',
)

nvcc_modules += [{'name': 'scatter-cub', 'source': files('baselines/cub.cu')}]
