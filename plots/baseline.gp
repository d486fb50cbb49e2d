# Compares the rows of the CSV with one variant at the same point. Afterwards BASELINE is the
# device's commonest baseline or, where none ran, its commonest variant, and speedup(0) in `using`
# is a row's speed-up over it, or NaN.
pick(unused) = timed(0) && cell('speedup') > 0 ? strcol('baseline') : ''
load 'commonest.gp'
baseline_named = COUNT > 0
if (!baseline_named) {
    pick(unused) = timed(0) ? strcol('variant') : ''
    load 'commonest.gp'
}
if (COUNT == 0) { load 'nothing.gp' }
BASELINE = COMMONEST

# The rows of the host have a baseline of their own, so their ratio is taken from the rates.
load 'points.gp'
array BASELINE_RATE[POINT_COUNT]
do for [baseline_i = 1:POINT_COUNT] { BASELINE_RATE[baseline_i] = NaN }
baseline_given(unused) = !mine(0) ? NaN : baseline_named ? (is('baseline', BASELINE) ? cell('speedup') : NaN) : \
    is('variant', BASELINE) && !is('time_s', '') ? 1 : NaN
visit(unused) = baseline_given(0) > 0 && cell('rate') > 0 ? \
    (BASELINE_RATE[point(0)] = cell('rate') / baseline_given(0)) : 0
load 'each_row.gp'
speedup(unused) = baseline_given(0) > 0 ? baseline_given(0) : \
    BASELINE_RATE[point(0)] > 0 && cell('rate') > 0 ? cell('rate') / BASELINE_RATE[point(0)] : NaN
