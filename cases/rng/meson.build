case_sources += files(
  'battery.c',
  'case.c',
  'check.c',
  'exact.c',
  'exact_device.c',
  'exact_pairs.c',
  'measure.c',
  'mrg32k3a.c',
  'problem.c',
  'published.c',
  'reference.c',
  'remark.c',
  'sample.c',
  'statistics.c',
  'twin.c',
  'user_kernel.c',
  'variants.c',
  'baselines/words.c',
)

curand_dep = dependency('', required: false)
if cuda_found
  curand_dep = cc.find_library('curand', dirs: cuda_libdirs, required: false)
endif
if curand_dep.found()
  modules += [{
    'name': 'curand',
    'sources': files('baselines/generate.c'),
    'dependencies': [cudart_dep, curand_dep],
  }]
endif
