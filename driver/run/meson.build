layer_sources = files(
  'battery.c', 'bench.cc', 'device_limits.c', 'expect.c', 'launch.c', 'measure.c', 'message.c',
  'progress.c', 'provenance.c', 'replay.c', 'rows.c', 'simulator.c', 'supervisor.c', 'timing.c',
  'trial.c', 'worker.c',
  'cluster/gather.c', 'cluster/merge.c', 'cluster/resume.c', 'cluster/same_run.c',
  'cluster/shard.c',
)
