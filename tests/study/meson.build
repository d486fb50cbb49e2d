npy_writer = files('../shared/npy_writer.c')
tests += [{'name': 'study-format', 'sources': files('test_format.c') + npy_writer},
          {'name': 'study', 'sources': files('test_study.c') + npy_writer}]
if cuda_found
  tests += [{'name': 'study-nvrtc', 'sources': files('test_nvrtc.c')}]
endif
