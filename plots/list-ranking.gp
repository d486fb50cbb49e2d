# The variants in order of their speed-up, over all points of the run.
CASE = 'list'
load 'style.gp'
TITLE = 'Building lists: speed-up over all points'
pick(unused) = timed(0) && (is('variant', 'direct') || is('variant', 'pairwise')) ? strcol('variant') : ''
load 'distinct.gp'
if (COUNT) { NOTE = (COUNT > 1 ? 'direct and pairwise are' : item(LIST, 1) . ' is') . ' given the members of each list.' }
load 'speedups.gp'
