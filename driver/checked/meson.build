layer_sources = files(
  'buffer.c', 'checksum.c', 'device.c', 'library.c', 'sources.c', 'timer.c',
)
