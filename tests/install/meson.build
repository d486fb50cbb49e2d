modules += [
  {'name': 'skeleton', 'sources': files('../../examples/case/skeleton.c')},
  {'name': 'released', 'sources': files('released.c')},
]
foreach name : ['install', 'manuals', 'new']
  tests += [{'name': name, 'sources': files('test_' + name + '.c')}]
endforeach
