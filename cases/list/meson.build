case_sources += files(
  'array.c',
  'battery.c',
  'case.c',
  'check.c',
  'heap.c',
  'known.c',
  'layout.c',
  'measure.c',
  'problem.c',
  'reference.c',
  'remark.c',
  'search.c',
  'skiplist.c',
  'user_kernel.c',
  'variants.c',
)

if cuda_found
    modules += [
        {'name': 'list-heap', 'sources': files('baselines/heap_limit.c'), 'dependencies': [cudart_dep]},
    ]
endif
nvcc_modules += [{'name': 'list-cub', 'source': files('baselines/cub.cu')}]
