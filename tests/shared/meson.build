tests += [
  {'name': 'shared-keys', 'sources': files('test_keys.c')},
  {'name': 'shared-npy', 'sources': files('test_npy.c', 'npy_writer.c')},
]
tests += [{'name': 'shared-exact', 'sources': files('test_exact.c')}]
