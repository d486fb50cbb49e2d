tests += [{'name': 'conformance', 'sources': files('test_conformance.c')}]
if cuda_found
  test_tools += [{'name': 'nvrtc-check', 'sources': files('nvrtc_check.c')}]
endif
