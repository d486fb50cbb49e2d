# The quartiles of the rates of walks, rankings and searches. Load it after list.gp.
#
# Runs of the first release lack list.rates.csv, and so the quartiles of these rates. With it,
# bar(metric, name) is a cell's number in the rows of RATES for that column of CSV. For curves.gp it
# gives the curves of the columns metric(i), with those bars.
BAR_LOW = 1e300
BAR_HIGH = 0
call 'select.gp' 'from rates | where source=mine metric' . (strstrt(METRIC, 'search') ? '=' : '!=') . 'search*' 'or none'
visit(unused) = input(0) eq INPUT ? (BAR_LOW = smaller(BAR_LOW, cell('rate_q1')), BAR_HIGH = larger(BAR_HIGH, cell('rate_q3'))) : 0
load 'each_row.gp'
FROM = CSV
HAS_BARS = BAR_HIGH > 0
RATES = HAS_BARS ? series('rates') : CSV
SPREAD = HAS_BARS ? '. Medians and quartiles.' : '. Medians.'
bar(metric, name) = !HAS_BARS ? OFF_AXIS : mine(0) && is('metric', metric) && input(0) eq INPUT ? cell(name) : NaN
hold_bars(unused) = HAS_BARS ? hold(BAR_LOW) + hold(BAR_HIGH) : 0

up(i) = shown(metric(i))
HOLD = '+ hold_bars(0)'
UNDER = "for [i = 1:CURVES] RATES using (across(i)):(bar(metric(i), 'rate')):(bar(metric(i), 'rate_q1')):" . \
    "(bar(metric(i), 'rate_q3')) with yerrorbars linestyle curve_style(i) pointtype 0,"
