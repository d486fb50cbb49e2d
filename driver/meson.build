main_source = files('cli/main.c')
driver_sources += files(
  'base/arena.c', 'base/case_files.c', 'base/child.c', 'base/error.c', 'base/file.c', 'base/host.c',
  'base/install.c', 'base/list.c', 'base/lookup.c', 'base/map.c', 'base/text.c',
  'base/feed.c', 'base/members.c', 'base/unpack.c',
  'claims/claim.c', 'claims/judge.c',
  'cli/commands.c', 'cli/describe.c', 'cli/help.c', 'cli/options.c', 'cli/parse.c',
  'cli/report.c', 'cli/reproduce.c', 'cli/run.c',
  'device/buffer.c', 'device/checksum.c',
  'device/device.c', 'device/kernel.c', 'device/local.c', 'device/source.c',
  'plan/catalog.c', 'plan/discover.c', 'plan/draw.c',
  'plan/inputs.c', 'plan/module.c', 'plan/plan.c',
  'plan/point.c', 'plan/sweep.c', 'plan/walk.c',
  'query/expression.c', 'query/ini.c', 'query/match.c', 'query/query.c',
  'results/facts.c', 'results/folder.c', 'results/kernels.c', 'results/ledger.c',
  'results/loaded.c', 'results/provenance.c', 'results/records.c', 'results/rows.c',
  'results/samples.c', 'results/sheet.c', 'results/spelling.c', 'results/stored.c',
  'results/input_facts.c', 'results/table.c',
  'run/battery.c', 'run/bench.cc', 'run/simulator.c',
  'run/expect.c', 'run/launch.c', 'run/measure.c', 'run/message.c',
  'run/progress.c', 'run/rating.c', 'run/supervisor.c', 'run/timing.c', 'run/trial.c',
  'run/worker.c',
)
subdir('report')
subdir('compare')
subdir('page')
subdir('cluster')
subdir('create')
subdir('user')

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
