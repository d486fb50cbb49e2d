project('harness', 'c', 'cpp',
  version: '0.3.0',
  license: 'MIT',
  meson_version: '>= 1.0.1',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=3', 'optimization=2', 'debug=true',
                    'b_lundef=false'])

fs = import('fs')
cc = meson.get_compiler('c')

# ci/test makes these errors. A user's newer compiler must still build.
warnings = ['-Wconversion', '-Wshadow', '-Wcast-qual', '-Wformat=2', '-Wno-format-zero-length',
            '-Wundef', '-Wvla', '-Wwrite-strings']
add_project_arguments(warnings, language: ['c', 'cpp'])
# The references must round as they are written, also where the processor could fuse.
add_project_arguments('-D_GNU_SOURCE', '-ffp-contract=off', '-Wmissing-prototypes',
                      '-Wstrict-prototypes', language: 'c')

benchmark_dep = dependency('benchmark', version: '>= 1.7')
host_deps = [dependency('openmp', language: 'c'), cc.find_library('m')]
program_deps = host_deps + [benchmark_dep, cc.find_library('archive'), cc.find_library('csv'),
                            dependency('zlib'), dependency('dl')]

data_dir = get_option('datadir') / 'harness'
doc_dir = get_option('datadir') / 'doc/harness'
module_dir = get_option('libdir') / 'harness'
pkg_config_dir = get_option('libdir') / 'pkgconfig'

# The program and the pkg-config file hold only relative paths, so that a checkout or a prefix can
# move. A prefix may be staged for another machine, so its links are not followed.
to_source = run_command('realpath', '--relative-to', meson.project_build_root(),
                        meson.project_source_root(), check: true).stdout().strip()
routes = {}
foreach name, ends : {
  'BIN_TO_DATA': [get_option('bindir'), data_dir],
  'BIN_TO_DOCS': [get_option('bindir'), doc_dir],
  'BIN_TO_LIBRARY': [get_option('bindir'), get_option('libdir')],
  'BIN_TO_MODULES': [get_option('bindir'), module_dir],
  'BIN_TO_PKG_CONFIG': [get_option('bindir'), pkg_config_dir],
  'PKG_CONFIG_TO_DATA': [pkg_config_dir, data_dir],
  'PKG_CONFIG_TO_INCLUDE': [pkg_config_dir, get_option('includedir')],
}
  routes += {name: run_command('realpath', '--canonicalize-missing', '--no-symlinks',
                               '--relative-to', get_option('prefix') / ends[0],
                               get_option('prefix') / ends[1], check: true).stdout().strip()}
endforeach

# The folders below add to these lists.
case_sources = []
modules = [] # {'name', 'sources', 'dependencies', 'c_args'}: harness-NAME.so
nvcc_modules = [] # {'name', 'source'}: the same from one .cu file, where there is nvcc
tests = [] # {'name', 'sources', 'dependencies'}: a cmocka program
test_tools = [] # the same, but run by a test
lacking_modules = {} # NAME: why this machine's libraries cannot give it

# An optional part that does not compile is a skip for a user, and an error for a developer.
failures_are_skips = not get_option('werror')
source_includes = []
foreach folder : ['backends/include', 'library/include', 'driver/include', 'cases']
  source_includes += '-I' + meson.project_source_root() / folder
endforeach
syntax_check = [cc.cmd_array(), '-fsyntax-only', '-std=c11', '-D_GNU_SOURCE', '-fopenmp',
                source_includes, '-I' + meson.project_source_root() / 'backends',
                '-I' + meson.project_source_root()]

subdir('backends')
subdir('library')
# Cases see the public headers and each other's shared code.
public_includes = include_directories('backends/include', 'library/include', 'driver/include')
case_includes = [public_includes, include_directories('cases')]
driver_includes = [public_includes, backend_includes, include_directories('.')]
program_deps += declare_dependency(link_with: kernels_library, dependencies: backend_deps)
subdir('driver')
subdir('cases')
subdir('benchmarks/sort')
installed_modules = modules
if get_option('tests')
  subdir('tests')
endif

# Modules call back into the program, so it is linked whole and exports the public functions.
parts = [
  backends,
  driver_layers,
  static_library('cases', case_sources, include_directories: case_includes,
                 implicit_include_directories: false, dependencies: program_deps,
                 gnu_symbol_visibility: 'hidden'),
]
program = executable('harness', main_source, include_directories: driver_includes,
                     link_whole: parts, dependencies: program_deps, export_dynamic: true,
                     install: true, install_rpath: '$ORIGIN' / routes['BIN_TO_LIBRARY'])

foreach module : modules
  # Installing drops the paths at which the build found libraries, and CUDA's is seldom a system
  # one. Other modules must not search it: it has an OpenCL loader of its own.
  needs = module.get('dependencies', [])
  uses_cuda = cuda_found and cudart_dep in needs
  # Meson cannot go on after a target of its own has failed, so a library's wrapper is tried first.
  if failures_are_skips and needs.length() > 0 and module in installed_modules
    log = meson.project_build_root() / 'harness-' + module['name'] + '.log'
    if run_command('sh', '-c', '"$@" >"$0" 2>&1 && rm "$0"', log, syntax_check,
                   uses_cuda ? cuda_include_args : [], module.get('c_args', []), module['sources'],
                   check: false).returncode() != 0
      warning('going on without the module', module['name'] + ': see', log)
      lacking_modules += {module['name']: 'it failed to compile; the log is ' + log}
      continue
    endif
  endif
  shared_module('harness-' + module['name'], module['sources'], name_prefix: '',
                include_directories: [case_includes, driver_includes],
                dependencies: host_deps + needs,
                c_args: module.get('c_args', []), gnu_symbol_visibility: 'hidden',
                install: module in installed_modules, install_dir: module_dir,
                install_rpath: uses_cuda ? ':'.join(cuda_libdirs) : '')
endforeach

# A custom target, because meson's CUDA language misses changes to headers.
foreach module : cuda_found ? nvcc_modules : []
  output = 'harness-' + module['name'] + '.so'
  custom_target(output, input: module['source'], output: output, depfile: output + '.d',
                command: [failures_are_skips ? [find_program('ci/module'), '@OUTPUT@'] : [],
                          nvcc_command, '-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@', '@INPUT@'],
                build_by_default: true, install: true, install_dir: module_dir)
endforeach

# In place of such a module stands its cause, as ci/module writes it.
foreach name, cause : lacking_modules
  custom_target(output: 'harness-' + name + '.so', command: ['echo', cause], capture: true,
                build_by_default: true, install: true, install_dir: module_dir)
endforeach

subdir('install')
# For a case that is built against a checkout.
configure_file(input: 'install/harness.pc.in', output: 'harness.pc', configuration: {
  'INCLUDE': to_source.replace(' ', '\\ ') + '/driver/include',
  'MORE_FLAGS': ' -I${datadir}/backends/include -I${datadir}/library/include',
  'DATA': to_source.replace(' ', '\\ '),
  'VERSION': meson.project_version(),
})

configure_file(input: 'install/harness-kernels.pc.in', output: 'harness-kernels.pc', configuration: {
  'LIBRARY': 'library',
  'INCLUDE': to_source.replace(' ', '\\ ') + '/library/include',
  'VERSION': meson.project_version(),
})

# The test programs stand beside the modules, like the program itself.
foreach suite : tests + test_tools
  is_test = suite in tests
  built = executable((is_test ? 'test-' : '') + suite['name'], suite['sources'], link_whole: parts,
                     link_with: test_support, include_directories: test_includes,
                     dependencies: test_deps + suite.get('dependencies', []),
                     c_args: suite.get('c_args', []), export_dynamic: true)
  if is_test
    test(suite['name'], built, env: test_environment, timeout: 1800)
  endif
endforeach
