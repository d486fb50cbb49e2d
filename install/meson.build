# What is installed beside the program and its modules: see docs/install.md.
root = meson.project_source_root()

# Whole folders, so that no new kernel, header or script can be forgotten. The C stays, because a
# recommendation leads to a kernel, and whoever takes that needs the code that launches it.
foreach folder : ['backends', 'benchmarks', 'cases', 'library', 'plots']
  build_files = run_command('find', root / folder, '-name', 'meson.build', '-printf', '%P ',
                            check: true).stdout().split()
  install_subdir(root / folder, install_dir: data_dir, exclude_files: build_files)
endforeach
install_subdir(root / 'examples', install_dir: data_dir)
install_subdir(root / 'results/recorded', install_dir: data_dir / 'results')

foreach folder : ['backends', 'library', 'driver']
  install_subdir(root / folder / 'include', install_dir: get_option('includedir'),
                 strip_directory: true)
endforeach
configure_file(input: 'harness.pc.in', output: 'harness.pc', install_dir: pkg_config_dir,
               configuration: {
  'INCLUDE': routes['PKG_CONFIG_TO_INCLUDE'].replace(' ', '\\ '),
  'MORE_FLAGS': '',
  'DATA': routes['PKG_CONFIG_TO_DATA'].replace(' ', '\\ '),
  'VERSION': meson.project_version(),
})

configure_file(input: 'harness-kernels.pc.in', output: 'harness-kernels.pc',
               install_dir: pkg_config_dir, configuration: {
  'LIBRARY': '..',
  'INCLUDE': routes['PKG_CONFIG_TO_INCLUDE'].replace(' ', '\\ '),
  'VERSION': meson.project_version(),
})
foreach name : ['harness-kernels-config.cmake', 'harness-kernels-config-version.cmake']
  configure_file(input: name + '.in', output: name, format: 'cmake@',
                 install_dir: get_option('libdir') / 'cmake/harness-kernels', configuration: {
    'INCLUDE': routes['PKG_CONFIG_TO_INCLUDE'], 'VERSION': meson.project_version(),
  })
endforeach

install_data(root / 'README.md', root / 'CHANGELOG.md', root / 'LICENSE', install_dir: doc_dir)
install_subdir(root / 'docs', install_dir: doc_dir, exclude_directories: 'tables')
install_symlink('examples', pointing_to: '../../harness/examples', install_dir: doc_dir)

# The man page and the completion take their commands and options from the program's tables.
generate = executable('generate', 'generate.c', include_directories: driver_includes,
                      link_whole: parts, dependencies: program_deps)
man_source = configure_file(input: 'harness.1.in', output: 'harness.1.source', configuration: {
  'VERSION': meson.project_version(), 'DATA': data_dir, 'MODULES': module_dir, 'DOCS': doc_dir,
})
custom_target('man page', input: man_source, output: 'harness.1', capture: true,
              command: [generate, 'man', '@INPUT@'], install: true,
              install_dir: get_option('mandir') / 'man1')
custom_target('completion', input: 'completion_rules.bash', output: 'harness', capture: true,
              command: [generate, 'completion', '@INPUT@'], install: true,
              install_dir: get_option('datadir') / 'bash-completion/completions')
