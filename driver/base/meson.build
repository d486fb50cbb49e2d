layer_sources = files(
  'case_files.c', 'child.c', 'count.c', 'document.c', 'feed.c', 'file.c', 'grid.c', 'host.c',
  'install.c', 'lookup.c', 'map.c', 'members.c', 'npy.c', 'quantile.c', 'text.c', 'uncaught.c', 'unpack.c',
)
