# Callers of the library, with none of the program. They link its objects, so that the linker can wrap
# its allocations.
wraps = []
foreach function : ['malloc', 'calloc', 'realloc', 'free', 'vasprintf', '__vasprintf_chk']
  wraps += '-Wl,--wrap=' + function
endforeach
caller_deps = [library_deps, opencl_dep, cc.find_library('cmocka')]
caller = static_library('test-caller', 'failures.c', 'fixture.c',
                        include_directories: public_includes, dependencies: caller_deps)

foreach name : [
  'handle',
  'interp',
  'list',
  'rng',
  'scatter',
  'spgemm',
]
  built = executable('test-library-' + name, 'test_@0@.c'.format(name),
                     include_directories: public_includes, link_whole: [caller, library_code, backends],
                     dependencies: caller_deps, link_args: wraps, export_dynamic: true)
  test('library-' + name, built, env: test_environment, timeout: 1800)
endforeach

# Built here so that they are linted; ci/install-check runs them.
foreach source : run_command('find', '../../examples/library', '-name', '*.c', check: true).stdout().split()
  executable('example-' + fs.stem(source), source, include_directories: public_includes,
             link_with: kernels_library, dependencies: [opencl_dep, cc.find_library('m')])
endforeach
