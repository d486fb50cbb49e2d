foreach name : ['advice_csv', 'folders', 'shards', 'resume', 'mishaps', 'slurm']
  tests += [{'name': name, 'sources': files('test_' + name + '.c', 'scene.c')}]
endforeach
