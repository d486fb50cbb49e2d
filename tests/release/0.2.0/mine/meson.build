project('mine', 'c', default_options: ['c_std=c11', 'warning_level=2', 'optimization=2'])

# The reference must round as it is written, also where the processor could fuse.
shared_module('harness-mine', 'mine.c', name_prefix: '', c_args: '-ffp-contract=off',
              dependencies: dependency('harness'))
