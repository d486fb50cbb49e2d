layer_sources = files(
  'buffer.c', 'checksum.c', 'device.c', 'foreign.c', 'library.c', 'sources.c', 'timer.c',
)
modules += [{'name': 'queues', 'sources': files('queues.c')}]
