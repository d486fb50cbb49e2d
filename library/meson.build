# libharness-kernels.so. It sees backends/ and nothing else of the project.
library_includes = [include_directories('include', '.'), backend_includes]
library_sources = files(
  'call/buffers.c', 'call/call.c', 'call/handle.c', 'call/pool.c', 'call/sources.c',
  'primitives/keys.c', 'primitives/scan_sort.c',
)
library_sources += custom_target('embedded kernels', output: 'embedded.c', depfile: 'embedded.d',
                                 command: [find_program('embed'), '@OUTPUT@', '@DEPFILE@'])

subdir('scatter')

subdir('list')

subdir('rng')

subdir('interp')

subdir('spgemm')

library_code = static_library('library', library_sources, include_directories: library_includes,
                              pic: true, gnu_symbol_visibility: 'hidden')
exports = meson.current_source_dir() / 'exports.map'
library_deps = [backend_deps, cc.find_library('m')]
kernels_library = shared_library(
  'harness-kernels', link_whole: [library_code, backends], dependencies: library_deps,
  link_args: ['-Wl,--version-script=' + exports, '-Wl,--gc-sections'], link_depends: exports,
  soversion: 0, install: true)
