modules += [{'name': 'skeleton', 'sources': files('../../examples/case/skeleton.c')}]
