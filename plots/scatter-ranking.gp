# The variants in order of their speed-up, over all points of the run.
CASE = 'scatter'
load 'style.gp'
TITLE = 'Scatter-add: speed-up over all points'
load 'speedups.gp'
