driver_sources += files('gather.c', 'kinship.c', 'merge.c', 'resume.c', 'shard.c')
