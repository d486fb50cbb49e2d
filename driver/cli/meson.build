layer_sources = files(
  'commands.c', 'compare.c', 'describe.c', 'help.c', 'merge.c', 'new.c', 'options.c', 'parse.c',
  'report.c', 'reproduce.c', 'run.c',
)
