# The variants in order of their speed-up, over all points of the run.
CASE = 'rng'
load 'style.gp'
TITLE = 'Random integers: speed-up over all points'
load 'speedups.gp'
