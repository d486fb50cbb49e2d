foreach name : ['figures', 'scripts', 'selection']
  tests += [{'name': name, 'sources': files('test_' + name + '.c')}]
endforeach
