case_sources += files(
    'aggregated.c',
    'array.c',
    'battery.c',
    'case.c',
    'check.c',
    'heap.c',
    'input.c',
    'known.c',
    'layout.c',
    'pool.c',
    'push.c',
    'search.c',
    'skiplist.c',
    'studies.c',
    'user.c',
)

if cuda_found
    modules += [
        {'name': 'list-heap', 'sources': files('heap_limit.c'), 'dependencies': [cudart_dep]},
    ]
endif
nvcc_modules += [{'name': 'list-cub', 'source': files('cub.cu')}]
