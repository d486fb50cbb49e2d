tests += [{'name': 'figures', 'sources': files('test_figures.c')}]
