synthetic_runs = files('synthetic.c')
tests += [
  {'name': 'compare', 'sources': files('test_compare.c') + synthetic_runs},
  {'name': 'compare-inputs', 'sources': files('test_inputs.c', '../cluster/scene.c')},
  {'name': 'compare-rates', 'sources': files('test_rates.c') + synthetic_runs},
  {'name': 'compare-statistics', 'sources': files('test_statistics.c') + synthetic_runs},
]
