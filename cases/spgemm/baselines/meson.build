case_sources += files('baselines.c')

if cuda_found
  cusparse_dep = cc.find_library('cusparse', dirs: cuda_libdirs, required: false)
  if cuda_version.version_compare('< 12')
    lacking_modules += {'cusparse': 'it needs the SpGEMM algorithms of CUDA 12, and the toolkit is ' + cuda_version}
  elif cusparse_dep.found()
    modules += [{'name': 'cusparse', 'sources': files('cusparse.c', 'cusparse_reuse.c', 'cusparse_session.c'),
                 'dependencies': [cusparse_dep, cudart_dep]}]
  endif
endif

# Older releases of SuiteSparse have no pkg-config files, and distributions differ on whether a
# header stands in a folder suitesparse/.
foreach name, header : {'cxsparse': 'cs.h', 'graphblas': 'GraphBLAS.h'}
  suitesparse_lib = cc.find_library(name, required: false)
  if suitesparse_lib.found() and (cc.has_header(header) or cc.has_header('suitesparse' / header))
    modules += [{'name': name, 'sources': files(name + '.c'), 'dependencies': [suitesparse_lib]}]
  endif
endforeach
