modules += [{'name': 'faults', 'sources': files('faults.c')}]
foreach name : ['advice', 'all', 'claims', 'faults', 'file', 'results', 'setup', 'overview',
                'timing', 'usage']
  tests += [{'name': name, 'sources': files('test_' + name + '.c')}]
endforeach
tests += [{'name': 'packed', 'sources': files('test_packed.c')}]
