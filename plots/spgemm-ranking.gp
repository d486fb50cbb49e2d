# The variants in order of their speed-up, over all points of the run.
load 'spgemm.gp'
TITLE = 'Sparse product: speed-up over all points'
load 'speedups.gp'
