# The quartiles of the rates of walks, rankings and searches. Load it after list.gp.
#
# Runs of the first release lack list.rates.csv, and so the quartiles of these rates. With it,
# bar(metric, name) is a cell's number in the rows of RATES for that column of CSV.
RATES = series('rates')
HAS_BARS = 0
stats RATES using (HAS_BARS = HAS_BARS || mine(0) && input(0) eq INPUT) nooutput
SPREAD = HAS_BARS ? '. Medians and quartiles.' : '. Medians.'
bar(metric, name) = mine(0) && is('metric', metric) && input(0) eq INPUT ? cell(name) : NaN

# Without the file, every bar lies off the axis.
if (!HAS_BARS) { RATES = CSV; bar(metric, name) = OFF_AXIS }

# The least and greatest quartile of the rates of searches, or of the others.
BAR_LOW = 1e300
BAR_HIGH = 0
searches(metric) = strstrt(metric, 'search') == 1
if (HAS_BARS) {
    stats RATES using (searches(strcol('metric')) == searches(METRIC) && bar(strcol('metric'), 'rate') > 0 ? \
        (BAR_LOW = smaller(BAR_LOW, cell('rate_q1')), BAR_HIGH = larger(BAR_HIGH, cell('rate_q3'))) : 0) nooutput
}
hold_bars(unused) = BAR_HIGH > 0 ? hold(BAR_LOW) + hold(BAR_HIGH) : 0
