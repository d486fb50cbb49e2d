tests += [{'name': 'conformance', 'sources': files('test_conformance.c')},
          {'name': 'dialect', 'sources': files('test_dialect.c')},
          {'name': 'toolkits', 'sources': files('test_toolkits.c')}]
modules += [{'name': 'mock-opencl', 'sources': files('mock_opencl.c')}]
if cuda_found
  test_tools += [{'name': 'nvrtc-check', 'sources': files('nvrtc_check.c')}]
  modules += [{'name': 'mock-driver', 'sources': files('mock_driver.c', 'mock_defaults.c'),
               'c_args': cuda_include_args}]
endif
