main_source = files('cli/main.c')
driver_sources += files(
  'base/case_files.c', 'base/child.c', 'base/count.c', 'base/document.c', 'base/feed.c',
  'base/file.c', 'base/grid.c', 'base/host.c', 'base/install.c', 'base/lookup.c', 'base/map.c',
  'base/members.c', 'base/quantile.c', 'base/text.c', 'base/uncaught.c', 'base/unpack.c',
  'checked/buffer.c', 'checked/checksum.c', 'checked/device.c', 'checked/library.c',
  'checked/sources.c', 'checked/timer.c',
)
subdir('results')
subdir('plan')
subdir('user_kernel')
subdir('run')
subdir('report')
subdir('cli')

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
driver_sources += vcs_tag(
  input: 'build_commit.h.in', output: 'build_commit.h',
  fallback: archived_commit.startswith('$') ? 'unknown' : archived_commit,
  command: ['env', 'GIT_CEILING_DIRECTORIES=' + fs.parent(meson.project_source_root()),
            'git', 'describe', '--always', '--dirty', '--abbrev=40', '--exclude=*'])
