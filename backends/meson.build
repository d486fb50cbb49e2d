# Errors, arenas, the device table and its front end, scan and sort. It needs nothing of the rest.
backend_includes = include_directories('include', '.')
backend_sources = files(
  'core/arena.c', 'core/error.c', 'core/list.c', 'core/vendor.c',
  'device/backend.c', 'device/buffer.c', 'device/cache.c', 'device/device.c', 'device/kernel.c',
  'device/local.c', 'device/source.c', 'nvml.c',
  'opencl/api.c', 'opencl/dialect.c', 'opencl/enumerate.c', 'opencl/errors.c', 'opencl/lanes.c',
  'opencl/opencl.c', 'opencl/program.c', 'opencl/queue.c', 'opencl/read.c', 'opencl/registry.c',
  'primitives/scan.c', 'primitives/sort.c',
)
backend_deps = [dependency('dl'), dependency('threads')]
backend_args = []
opencl_dep = cc.find_library('OpenCL') # for the tests and examples that stand for a caller

subdir('cuda')

backends = static_library('backends', backend_sources, include_directories: backend_includes,
                          c_args: backend_args, dependencies: backend_deps, pic: true,
                          gnu_symbol_visibility: 'hidden')
