layer_sources = files(
  'argument.c', 'array_line.c', 'battery.c', 'binding.c', 'case.c', 'check.c', 'compile.c',
  'declaration.c', 'execution.c', 'expression.c', 'file.c', 'inputs.c', 'layout.c', 'macros.c',
  'numbers.c', 'preprocess.c', 'problem.c', 'study.c', 'template.c', 'trial.c', 'variants.c',
)
