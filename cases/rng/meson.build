case_sources += files(
  'baseline.c',
  'battery.c',
  'draw.c',
  'exact.c',
  'exact_device.c',
  'input.c',
  'measure.c',
  'mrg32k3a.c',
  'published.c',
  'reference.c',
  'remark.c',
  'rng.c',
  'sample.c',
  'stream.c',
  'study.c',
  'user.c',
)

curand_dep = dependency('', required: false)
if cuda_found
  curand_dep = cc.find_library('curand', dirs: cuda_libdirs, required: false)
endif
if curand_dep.found()
  modules += [{
    'name': 'curand',
    'sources': files('vendor_curand.c'),
    'dependencies': [cudart_dep, curand_dep],
  }]
endif
