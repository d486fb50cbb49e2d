spgemm_inputs = files('inputs.c')

tests += [{'name': 'spgemm-check', 'sources': files('test_check.c') + spgemm_inputs}]
tests += [{'name': 'spgemm-market', 'sources': files('test_market.c', '../shared/npy_writer.c') + spgemm_inputs}]
tests += [{'name': 'spgemm-reference', 'sources': files('test_reference.c') + spgemm_inputs}]
tests += [{'name': 'spgemm-case', 'sources': files('test_case.c') + spgemm_inputs}]
tests += [{'name': 'spgemm-methods', 'sources': files('test_methods.c') + spgemm_inputs}]
tests += [{'name': 'spgemm-auto', 'sources': files('test_auto.c') + spgemm_inputs}]
tests += [{'name': 'spgemm-esc', 'sources': files('test_esc.c')}]
tests += [{'name': 'spgemm-block', 'sources': files('test_block.c') + spgemm_inputs}]
modules += [{'name': 'no-doubles', 'sources': files('no_doubles.c')}]
