tests += [
    {'name': 'list-check', 'sources': files('test_check.c')},
    {'name': 'list', 'sources': files('test_list.c')},
]
if cuda_found
    tests += [{
        'name': 'list-heap',
        'sources': files('test_heap.c', '../../cases/list/baselines/heap_limit.c'),
        'dependencies': [cudart_dep.partial_dependency(includes: true, compile_args: true)],
    }]
endif
