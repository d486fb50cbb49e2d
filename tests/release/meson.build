tests += [
  {'name': 'release-commands', 'sources': files('test_commands.c')},
  {'name': 'release-code', 'sources': files('test_code.c')},
]
