# The filter's steps within one cell, between a texel of 0 and a texel of 1.
load 'interp.gp'
call 'select.gp' 'from staircase | where source=mine'
load 'variants.gp'
level(variant) = is('variant', variant) ? 256 * cell('value') : NaN

TITLE = 'The start of a cell, from a texel of 0 to a texel of 1'
NOTE = FILTER
KEY_ENTRIES = COUNT + 1
KEY_COLUMNS = 2
load 'frame.gp'

set xlabel 'position (1/256 of a cell)'
set ylabel 'interpolated value (1/256)'
set autoscale fix
set offsets 0.1, 0.1, 0.3, 0.3
plot for [v in VARIANTS] FROM using (256 * cell('fraction')):(level(v)) \
        with linespoints linestyle style(v) linewidth 0.8 pointsize point_size(v eq 'hardware' ? 0.8 : 0.45) \
        title legend(v), \
    x linestyle GUIDE title 'exact'
