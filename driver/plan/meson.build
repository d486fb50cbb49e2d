layer_sources = files(
  'catalog.c', 'discover.c', 'draw.c', 'input_facts.c', 'inputs.c', 'loaded.c', 'module.c',
  'plan.c', 'point.c', 'sweep.c', 'walk.c',
)
