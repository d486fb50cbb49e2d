# Finds the variants that were too slow to run on all the items, in some wanted row of the CSV.
# Afterwards legend(variant) marks them with dagger(variant), and REDUCED_NOTE explains that, if needed.
pick(unused) = wanted(0) && strstrt(strcol('detail'), 'ran on ') ? strcol('variant') : ''
load 'distinct.gp'
REDUCED = LIST
REDUCED_NOTE = COUNT ? ' † ran on fewer items where it is slow.' : ''
dagger(variant) = position(REDUCED, variant) ? '†' : ''
legend(variant) = short_name(variant) . dagger(variant)
