driver_sources += files('kinship.c', 'merge.c', 'resume.c', 'shard.c')
