# The toolkit is wherever nvcc is.
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
cuda_found = nvcc.found()
if not cuda_found
  subdir_done()
endif

cuda_root = fs.parent(fs.parent(run_command('realpath', nvcc.full_path(), check: true).stdout().strip()))
cuda_libdirs = fs.is_dir(cuda_root / 'lib64') ? [cuda_root / 'lib64'] : []
cuda_include = fs.exists(cuda_root / 'include/cuda.h') ? cuda_root / 'include' : '/usr/include'
cuda_stubs = cuda_libdirs.length() > 0 ? [cuda_libdirs[0] / 'stubs'] : []

cuda_libraries = {}
foreach name, dirs : {'cuda': cuda_stubs, 'cudart': cuda_libdirs, 'nvrtc': cuda_libdirs}
  library = cc.find_library(name, dirs: dirs, required: get_option('cuda'))
  cuda_found = cuda_found and library.found()
  cuda_libraries += {name: declare_dependency(dependencies: library,
      compile_args: cuda_include == '/usr/include' ? [] : ['-isystem', cuda_include])}
endforeach
if not cuda_found
  subdir_done()
endif

cudart_dep = cuda_libraries['cudart']
cuda_major = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split('.')[0]
backend_sources += files('compile.c', 'context.c', 'cuda.c')
backend_args += [
  cuda_include == '/usr/include' ? [] : ['-isystem', cuda_include],
  '-DCUDA_INCLUDE_DIR="@0@"'.format(cuda_include),
  '-DCUDA_LIBRARY_DIR="@0@"'.format(cuda_root / 'lib64'),
  '-DNVRTC_FILE="libnvrtc.so.@0@"'.format(cuda_major == '11' ? '11.2' : cuda_major),
]

# Machine code for this machine's GPUs. Without one, PTX that any recent GPU can compile.
capabilities = run_command('sh', '-c',
    'nvidia-smi --query-gpu=compute_cap --format=csv,noheader | tr -d . | grep -x "[0-9]*" | sort -u',
    check: false).stdout().split()
known = run_command(nvcc, '--list-gpu-code', check: false).stdout().split()
nvcc_targets = []
foreach sm : capabilities + get_option('gpu_archs')
  if 'sm_' + sm in known
    nvcc_targets += '-gencode=arch=compute_@0@,code=[sm_@0@,compute_@0@]'.format(sm)
  endif
endforeach
if nvcc_targets.length() == 0
  nvcc_targets = ['-arch=compute_75']
endif
nvcc_command = [
  nvcc, '-shared', '-std=c++17', '-O2', '-lineinfo', nvcc_targets,
  '-Xcompiler=-fPIC,-fvisibility=hidden,-Wall,-Wextra',
  get_option('werror') ? ['-Werror=all-warnings'] : [],
  '-I' + meson.project_source_root() / 'backends/include',
  '-I' + meson.project_source_root() / 'library/include',
  '-I' + meson.project_source_root() / 'driver/include', '-I' + meson.project_source_root() / 'cases',
]
