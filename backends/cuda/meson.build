# The CUDA backend, and how the vendor baselines are compiled.
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
cuda_found = false
if not nvcc.found()
  subdir_done()
endif

cuda_version = '0.0'
cuda_includes = []
cuda_libdirs = []
foreach line : run_command('toolkit', nvcc.full_path(), check: true).stdout().strip().split('\n')
  if line.startswith('version=')
    cuda_version = line.substring(8)
  elif line.startswith('include=')
    cuda_includes += line.substring(8)
  elif line.startswith('library=')
    cuda_libdirs += line.substring(8)
  endif
endforeach
cuda_major = cuda_version.split('.')[0]
nvrtc_file = 'libnvrtc.so.' + (cuda_major == '11' ? '11.2' : cuda_major)

cuda_include_args = []
nvrtc_includes = ''
foreach folder : cuda_includes
  # Naming the compiler's own folder would break its #include_next.
  cuda_include_args += folder == '/usr/include' ? [] : ['-isystem' + folder]
  nvrtc_includes += '"-I@0@",'.format(folder)
endforeach
nvrtc_folder = ''
foreach folder : cuda_libdirs
  if nvrtc_folder == '' and fs.exists(folder / nvrtc_file)
    nvrtc_folder = folder
  endif
endforeach

cuda_sources = files('compile.c', 'context.c', 'cuda.c', 'host_headers.c')
cuda_args = cuda_include_args + [
  '-DNVRTC_INCLUDES=' + nvrtc_includes,
  '-DNVRTC_FOLDER="@0@"'.format(nvrtc_folder),
  '-DNVRTC_FILE="@0@"'.format(nvrtc_file),
  # Line numbers serve profilers. They crash the assemblers of 11.8 and 12.0 on some kernels.
  '-DNVRTC_LINE_OPTION="@0@"'.format(cuda_version.version_compare('>= 12.9') ? ' -lineinfo' : ''),
  '-DNVRTC_BUILTINS="libnvrtc-builtins.so.@0@"'.format(cuda_version),
]

# A toolkit that is too old or incomplete leaves the backend out, unless it was asked for.
cuda_log = meson.project_build_root() / 'cuda.log'
if failures_are_skips and not get_option('cuda').enabled() and run_command(
    'sh', '-c', '"$@" >"$0" 2>&1 && rm "$0"', cuda_log, syntax_check, cuda_args, cuda_sources,
    check: false).returncode() != 0
  warning('going on without CUDA: see', cuda_log)
  backend_args += '-DCUDA_ABSENCE="it failed to compile with CUDA @0@; the log is @1@"'.format(
      cuda_version, cuda_log)
  subdir_done()
endif
cuda_found = true
backend_sources += cuda_sources
backend_args += cuda_args
cudart_dep = declare_dependency(compile_args: cuda_include_args,
    dependencies: cc.find_library('cudart', dirs: cuda_libdirs, required: false))

# CUB is tuned for the architecture that it is compiled for, so the baselines get machine code for
# this machine's GPUs. With none, as on a login node, they get it for every major architecture; one
# is enough for the tests. 110 is only in Arm boards.
known = []
every_major = []
foreach code : run_command(nvcc, '--list-gpu-code', check: false).stdout().split()
  sm = code.substring(3)
  if sm.substring(-1) in '0123456789' and sm.to_int() >= 70
    known += sm.to_int()
    if sm.endswith('0') ? sm != '110' : sm == '75' and 70 not in known
      every_major += sm
    endif
  endif
endforeach
wanted = get_option('gpu_archs') + run_command('sh', '-c',
    'nvidia-smi --query-gpu=compute_cap --format=csv,noheader | tr -d . | grep -x "[0-9]*" | sort -u',
    check: false).stdout().split()
if wanted.length() == 0
  wanted = get_option('tests') ? ['90'] : every_major
endif

# A GPU that is newer than the toolkit runs the PTX of the newest architecture below it.
nvcc_targets = []
newest = 0
foreach sm : wanted
  nearest = 0
  foreach each : known
    nearest = each <= sm.to_int() and each > nearest ? each : nearest
  endforeach
  target = '-gencode=arch=compute_@0@,code=sm_@0@'.format(nearest)
  nvcc_targets += nearest == 0 or target in nvcc_targets ? [] : [target]
  newest = nearest > newest ? nearest : newest
endforeach
if newest > 0
  nvcc_targets += '-gencode=arch=compute_@0@,code=compute_@0@'.format(newest)
endif
summary({'toolkit': cuda_version, 'baselines': ' '.join(nvcc_targets)}, section: 'CUDA')

nvcc_command = [
  nvcc, '-shared', '-std=c++17', '-O2', '-lineinfo', '--threads=0', '-Wno-deprecated-gpu-targets',
  nvcc_targets, '-Xcompiler=-fPIC,-fvisibility=hidden,-Wall,-Wextra',
  get_option('werror') ? ['-Werror=all-warnings'] : [],
  source_includes, '-include', meson.project_source_root() / 'cases/shared/module_code.cuh',
]
