library_sources += files(
  'arguments.c', 'bins.c', 'bsr.c', 'csr.c', 'pass.c', 'plan.c', 'rap.c', 'reuse.c', 'short.c',
  'spgemm.c', 'totals.c', 'transpose.c', 'validate.c',
)
