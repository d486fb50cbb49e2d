modules += [{'name': 'doubling', 'sources': files('doubling.c')}]
tests += [{'name': 'user', 'sources': files('test_user.c')}]
if cuda_found
  tests += [{'name': 'user-nvrtc', 'sources': files('test_nvrtc.c')}]
endif
modules += [{'name': 'added', 'sources': files('added.c'),
             'dependencies': [cc.find_library('OpenCL'), dependency('threads')]}]
tests += [{'name': 'added', 'sources': files('test_added.c')}]
