# Each variant's rate over its own on the side that each is set against.
RATIOS = 1
load 'sides/marks.gp'
