# The variants in order of their speed-up, over all points of the run.
load 'study.gp'
TITLE = CASE . ': speed-up over all points'
load 'speedups.gp'
