layer_sources = files(
  'contract.c', 'declared.c', 'file.c', 'launch.c', 'macros.c', 'program.c', 'recheck.c',
  'signature.c', 'support.c', 'tokens.c', 'translate.c', 'variants.c',
  'added.c', 'guard.cc', 'task.c',
)
