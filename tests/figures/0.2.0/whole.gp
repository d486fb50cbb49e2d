# Draws the whole figure FIGURE, with what the manuals of release 0.2.0 ask for.
CASE = 'scatter'
load 'style.gp'
TITLE = 'Whole'; NOTE = ''; TOTAL = 0; BASE = 10; BANDS = 0
wanted(unused) = timed(0)
across(unused) = cell('bins')
up(unused) = cell('rate')
load FIGURE
