main_source = files('cli/main.c')

config = configuration_data()
config.set_quoted('BUILD_VERSION', meson.project_version())
config.set_quoted('BUILD_BENCHMARK_VERSION', benchmark_dep.version())
config.set_quoted('BUILD_COMPILER', '@0@ @1@ -O@2@ -ffp-contract=off'.format(
    cc.get_id(), cc.version(), get_option('optimization')))
config.set_quoted('BUILD_TO_SOURCE', to_source)
foreach name : ['BIN_TO_DATA', 'BIN_TO_DOCS', 'BIN_TO_MODULES', 'BIN_TO_PKG_CONFIG']
  config.set_quoted(name, routes[name])
endforeach
configure_file(output: 'build_config.h', configuration: config)

# `git archive`, and so `meson dist`, writes the commit into archived_commit. The ceiling keeps a
# copy without a git folder from taking the commit of a repository around it.
archived_commit = fs.read('archived_commit').strip()
build_commit = vcs_tag(
  input: 'build_commit.h.in', output: 'build_commit.h',
  fallback: archived_commit.startswith('$') ? 'unknown' : archived_commit,
  command: ['env', 'GIT_CEILING_DIRECTORIES=' + fs.parent(meson.project_source_root()),
            'git', 'describe', '--always', '--dirty', '--abbrev=40', '--exclude=*'])

# Each layer is compiled with only its own include path and those of the layers before it, so a wrong
# include fails. That path is a folder in the build with one link, driver/LAYER, so that an include
# still names its layer.
driver_layers = []
visible = ['-Idriver'] # in the build: the two headers above
foreach layer : ['base', 'checked', 'results', 'plan', 'user_kernel', 'study', 'run', 'report', 'cli']
  links = meson.current_build_dir() / layer / 'visible/driver'
  run_command('mkdir', '-p', links, check: true)
  run_command('ln', '-sfnr', meson.current_source_dir() / layer, links / layer, check: true)
  visible += '-Idriver' / layer / 'visible'
  subdir(layer)
  driver_layers += static_library(layer, layer_sources, layer == 'run' ? build_commit : [],
                                  include_directories: [public_includes, backend_includes],
                                  implicit_include_directories: false, c_args: visible,
                                  dependencies: program_deps, gnu_symbol_visibility: 'hidden')
endforeach
