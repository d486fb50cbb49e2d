layer_sources = files(
  'demands.c', 'facts.c', 'folder.c', 'kernels.c', 'number_format.c', 'raw_run.c', 'records.c',
  'samples.c', 'stored.c', 'table.c', 'table_read.c',
  'query/expression.c', 'query/ini.c', 'query/match.c', 'query/query.c',
)
