# The variants in order of their speed-up, over all points of the run.
load 'interp.gp'
TITLE = 'Interpolation: speed-up over all points'
load 'speedups.gp'
