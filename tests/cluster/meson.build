foreach name : ['folders', 'shards', 'resume', 'mishaps', 'slurm']
  tests += [{'name': name, 'sources': files('test_' + name + '.c', 'scene.c')}]
endforeach
