# Each variant's rate in each run and on each device.
RATIOS = 0
load 'sides/marks.gp'
