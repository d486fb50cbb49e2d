library_sources += files('bins.c', 'bsr.c', 'csr.c', 'pass.c', 'spgemm.c', 'validate.c')
