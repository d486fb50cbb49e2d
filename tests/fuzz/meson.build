fuzz_targets = files('targets.c')
tests += [{'name': 'fuzz-inputs', 'sources': files('test_inputs.c') + fuzz_targets}]

# ci/fuzz configures such a build.
if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  test_tools += [{'name': 'fuzzer', 'sources': files('fuzzer.c') + fuzz_targets,
                  'dependencies': [declare_dependency(link_args: '-fsanitize=fuzzer')]}]
endif
