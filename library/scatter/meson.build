library_sources += files(
  'choose.c', 'engine.c', 'grouped.c', 'keys.c', 'partition.c', 'scatter.c', 'sorted.c', 'tiles.c',
)
