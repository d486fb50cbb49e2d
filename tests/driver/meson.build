modules += [{'name': 'faults', 'sources': files('faults.c')}]
foreach name : ['advice', 'all', 'claims', 'faults', 'file', 'results', 'setup', 'sheet',
                'timing', 'usage']
  tests += [{'name': name, 'sources': files('test_' + name + '.c')}]
endforeach
