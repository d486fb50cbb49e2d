# Tests run side by side, where OpenMP's idle threads would spin away half of the time. Meson would
# have malloc overwrite every block, which slows the kernels' compilers and Oclgrind.
test_environment = {'CMOCKA_MESSAGE_OUTPUT': 'TAP', 'OMP_WAIT_POLICY': 'passive',
                    'MALLOC_PERTURB_': '0'}
test_includes = [case_includes, driver_includes, include_directories('.', 'support')]
test_deps = program_deps + [cc.find_library('cmocka')]
test_support = static_library('test-support', 'support/support.c', 'support/program.c',
                              include_directories: test_includes, dependencies: test_deps)

test_tools += [{'name': 'doc-tables', 'sources': files('../tools/doc_tables.c')}]

foreach folder : ['driver', 'compare', 'page', 'backends', 'primitives', 'shared', 'interp',
                  'scatter', 'rng', 'list', 'spgemm', 'user', 'study', 'cluster', 'install',
                  'formats', 'release', 'fuzz', 'figures', 'checker', 'library']
  subdir(folder)
endforeach
