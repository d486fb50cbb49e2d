case_sources += files(
  'battery.c',
  'block.c',
  'block_convert.c',
  'block_detect.c',
  'case.c',
  'check.c',
  'esc_balanced.c',
  'esc_basic.c',
  'esc_chunks.c',
  'generate.c',
  'matrix.c',
  'measure.c',
  'other_values.c',
  'problem.c',
  'reference.c',
  'report.c',
  'survey.c',
  'user_kernel.c',
  'user_module.c',
  'variants.c',
)

subdir('baselines')
subdir('formats')
