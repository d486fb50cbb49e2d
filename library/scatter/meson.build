library_sources += files(
  'choose.c', 'choose_rows.c', 'engine.c', 'grouped.c', 'keys.c', 'listed.c', 'merged.c',
  'partition.c', 'scatter.c', 'sorted.c', 'tiles.c',
)
