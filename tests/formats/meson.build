tests += [
  {'name': 'formats-kinds', 'sources': files('test_kinds.c', '../shared/npy_writer.c')},
  {'name': 'formats-limits', 'sources': files('test_limits.c')},
  {'name': 'formats-stored', 'sources': files('test_stored.c')},
  {'name': 'formats-text', 'sources': files('test_text.c')},
]
