# Draws a whole figure, and ends the script. For each variant a curve gives the share of the points
# at which across(0) of a wanted row is at most the value on the axis.
#
# Beside frame.gp's TITLE and NOTE and the axes' labels, the script gives TOTAL, the number of points
# that makes 100%; 0 takes each variant's own.
load 'variants.gp'
if (COUNT == 0) { load 'nothing.gp' }
span(unused) = wanted(0) ? hold(across(0)) + hold(1) : 0
call 'log_axis.gp' 'x' 10

# The rows are counted in steps that are finer than the eye can tell, so the figure has one size.
STEPS = 400
edge(step) = AXIS_LOW * (AXIS_HIGH / AXIS_LOW)**(real(step) / STEPS)
step_of(x) = ceil(STEPS * log(x / AXIS_LOW) / log(AXIS_HIGH / AXIS_LOW))
array UP_TO[COUNT * STEPS]
do for [i = 1:|UP_TO|] { UP_TO[i] = 0 }
visit(unused) = wanted(0) && (i = place(VARIANTS, strcol('variant'))) ? \
    (i = (i - 1) * STEPS + step_of(across(0)), UP_TO[i] = UP_TO[i] + 1) : 0
load 'each_row.gp'
do for [i = 1:|UP_TO|] { if ((i - 1) % STEPS) { UP_TO[i] = UP_TO[i] + UP_TO[i - 1] } }
share(i, step) = TOTAL && edge(step + 1) < 1 ? NaN : \
    100.0 * UP_TO[(i - 1) * STEPS + int(step)] / (TOTAL ? TOTAL : UP_TO[i * STEPS])

KEY_ENTRIES = COUNT
KEY_COLUMNS = 2
PANEL_HEIGHT = 150
load 'frame.gp'

set yrange [-2:102]
set ytics 25
set grid xtics
set arrow from 1, graph 0 to 1, graph 1 nohead linestyle REFERENCE
load 'arrays.gp'
# The curves' marks are staggered, since the curves meet at both ends.
marked(i, step) = (int(step) + 50 * i / COUNT) % 50 == 0 ? share(i, step) : NaN
plot for [i = 1:COUNT] UP_TO every ::::STEPS - 1 using (edge($1)):(share(i, $1)) \
        with steps linestyle style(word(VARIANTS, i)), \
    for [i = 1:COUNT] UP_TO every ::::STEPS - 1 using (edge($1)):(marked(i, $1)) \
        with points linestyle style(word(VARIANTS, i)), \
    for [v in VARIANTS] keyentry with linespoints linestyle style(v) title legend(v)
unset output
exit status 0
