tests += [
  {'name': 'interp-fields', 'sources': files('test_fields.c', 'grids.c')},
  {'name': 'interp-schemes', 'sources': files('test_schemes.c')},
  {'name': 'interp-checks', 'sources': files('test_checks.c', 'grids.c')},
  {'name': 'interp-points', 'sources': files('test_points.c', 'grids.c')},
  {'name': 'interp-case', 'sources': files('test_case.c', 'grids.c')},
]
tests += [{'name': 'interp-formats', 'sources': files('test_formats.c')}]
if cuda_found
  tests += [{'name': 'interp-nvrtc', 'sources': files('test_nvrtc.c')}]
endif
