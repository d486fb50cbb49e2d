# Rounding error against speed: a mark for each correct variant at each point.
load 'scatter.gp'

wanted(unused) = shown(0) && cell('rounding_error') > 0
load 'variants.gp'
if (COUNT == 0) { load 'nothing.gp' }
load 'reduced.gp'
TITLE = 'Scatter-add of ' . TYPE . ': rounding error against speed'
set xlabel 'throughput (items/s)'
set ylabel "largest error / the bin's sum of |values|"
if (MANY) {
    across(unused) = cell('rate')
    up(unused) = cell('rounding_error')
    NOTE = ' Sums without error are left out.' . REDUCED_NOTE; BASE = 10; BANDS = 0
    load 'trend.gp'
}

ONE_ROUNDING = TYPE eq 'f64' ? 2.0**-53 : 2.0**-24

span(unused) = wanted(0) ? hold(slow(cell('rate'))) + hold(fast(cell('rate'))) : 0
call 'log_axis.gp' 'x' 10
span(unused) = wanted(0) ? hold(cell('rounding_error')) + hold(ONE_ROUNDING) : 0
call 'log_axis.gp' 'y' 10

NOTE = 'A mark for each input. Medians and quartiles.' . REDUCED_NOTE
KEY_ENTRIES = words(VARIANTS) + 1
PANEL_HEIGHT = 180
load 'frame.gp'

of(variant) = wanted(0) && is('variant', variant) ? cell('rate') : NaN
plot for [v in VARIANTS] CSV using (of(v)):'rounding_error':(slow(of(v))):(fast(of(v))) \
        with xerrorbars linestyle style(v) title legend(v), \
    ONE_ROUNDING with lines linestyle GUIDE title '1 rounding'
