tests += [{'name': 'battery', 'sources': files('test_battery.c')}]
foreach name : ['interp', 'scatter', 'rng', 'list', 'spgemm']
  tests += [{'name': 'checker-' + name, 'sources': files('test_checker.c', 'mutants.c'),
             'c_args': '-DSTUDY="@0@"'.format(name)}]
endforeach
