# Draws a whole figure of more inputs than could have a mark each, and ends the script. The wanted
# rows of each variant are gathered in bands of across(0), and each band's mark is the geometric mean
# of across(0) and up(0), with bars of one geometric standard deviation.
#
# Beside frame.gp's TITLE and NOTE and the axes' labels, the script gives BASE, 2 or 10, for the
# horizontal axis, and BANDS, how many there are to a power of ten; 0 makes one mark of all rows.
load 'variants.gp'
if (COUNT == 0) { load 'nothing.gp' }

# Each variant has PLACES bands, from 1 up to 10¹⁶.
PLACES = ceil(16 * BANDS) + 1
array TALLY[COUNT * PLACES]; array SUMS[4 * COUNT * PLACES]
do for [i = 1:|TALLY|] { TALLY[i] = 0 }
do for [i = 1:|SUMS|] { SUMS[i] = 0.0 }
band(x) = larger(0, smaller(floor(BANDS * log10(x) + 0.5), PLACES - 1))
add(at, value) = (SUMS[at] = SUMS[at] + log(value)) + (SUMS[at + 1] = SUMS[at + 1] + log(value)**2)
gather(at, x, y) = (TALLY[at] = TALLY[at] + 1) + add(4 * at - 3, x) + add(4 * at - 1, y)
visit(unused) = wanted(0) && (i = place(VARIANTS, strcol('variant'))) && across(0) > 0 && up(0) > 0 ? \
    gather((i - 1) * PLACES + band(across(0)) + 1, across(0), up(0)) : 0
load 'each_row.gp'

# Of axis 0 or 1 in a band: the mean, moved by so many deviations.
mean(at, axis) = SUMS[4 * at - 3 + 2 * axis] / TALLY[at]
deviation(at, axis) = sqrt(larger(SUMS[4 * at - 2 + 2 * axis] / TALLY[at] - mean(at, axis)**2, 0))
level(at, axis, by) = TALLY[int(at)] ? exp(mean(int(at), axis) + by * deviation(int(at), axis)) : NaN
extent(axis) = sum [at = 1:|TALLY|] hold(level(at, axis, -1)) + hold(level(at, axis, 1))
span(unused) = extent(0)
if (BASE == 2) { call 'log_axis.gp' 'x' 2 'once' } else { call 'log_axis.gp' 'x' 10 'once' }
span(unused) = extent(1)
call 'log_axis.gp' 'y' 10 'once'

NOTE = 'A mark is the geometric mean over ' . (BANDS ? 'the inputs near it' : 'all inputs') . \
    ', and a bar is one geometric standard deviation.' . NOTE
KEY_ENTRIES = COUNT
KEY_COLUMNS = 2
PANEL_HEIGHT = 190
load 'frame.gp'

set grid xtics
unset errorbars
set errorbars 0 linewidth 0.6
load 'arrays.gp'
own(v, at) = (int(at) - 1) / PLACES + 1 == place(VARIANTS, v) ? level(at, 0, 0) : NaN
sideways = BANDS == 0
plot for [v in VARIANTS] TALLY using (own(v, $1)):(level($1, 1, 0)):(level($1, 0, -sideways)):(level($1, 0, sideways)): \
        (level($1, 1, -1)):(level($1, 1, 1)) with xyerrorbars linestyle style(v) pointtype -1, \
    for [v in VARIANTS] TALLY using (own(v, $1)):(level($1, 1, 0)) with linespoints linestyle style(v) title legend(v)
unset output
exit status 0
