tests += [{'name': 'page', 'sources': files('test_page.c') + synthetic_runs}]
tests += [{'name': 'sides', 'sources': files('test_sides.c') + synthetic_runs}]
