# Draws a whole figure, and ends the script: up(curve) against across(curve) on logarithmic axes, for
# the wanted rows of FROM, with a curve for each variant. Beside frame.gp's settings and the axes'
# labels, the script may give:
#   BASE           2 or 10, for the horizontal axis (10)
#   JOINED         1 to join a curve's marks (0)
#   BARS           'x', 'y' or 'xy'; bar_end(value, axis, upper) gives an end (that of a rate)
#   PANELS         how many there are, by the column `panel`, with the titles panel_name(0)
#   CURVES         a number of curves in place of the variants, with curve_style(i) and curve_name(i)
#   LOOK           more options for the plot of curve i
#   UNDER, ALSO    more to plot before and after, with HOLD for its vertical span, and KEY_ENTRIES
do for [curves_name in 'BARS LOOK UNDER ALSO HOLD'] { if (!exists(curves_name)) { eval curves_name . " = ''" } }
do for [curves_name in 'BASE JOINED PANELS CURVES KEY_ENTRIES'] { if (!exists(curves_name)) { eval curves_name . ' = 0' } }
if (!exists('GPFUN_bar_end')) { bar_end(value, axis, upper) = upper ? fast(value) : slow(value) }
curves_own = CURVES > 0
if (!curves_own) {
    load 'variants.gp'
    CURVES = COUNT
    curve_style(i) = style(word(VARIANTS, i))
    curve_name(i) = legend(word(VARIANTS, i))
}
if (CURVES == 0) { load 'nothing.gp' }

curves_panel = 0
curves_has(i) = (curves_own || is('variant', word(VARIANTS, i))) && wanted(0) && \
    (!curves_panel || cell('panel') == curves_panel) && up(i) > 0
curves_end(value, axis, upper) = strstrt(BARS, axis) ? bar_end(value, axis, upper) : value
curves_hold(value, axis) = hold(curves_end(value, axis, 0)) + hold(curves_end(value, axis, 1))
span(unused) = sum [i = 1:CURVES] curves_has(i) ? curves_hold(across(i), 'x') : 0
call 'log_axis.gp' 'x' (BASE == 2 ? '2' : '10')
span(unused) = (sum [i = 1:CURVES] curves_has(i) ? curves_hold(up(i), 'y') : 0) @HOLD
call 'log_axis.gp' 'y' 10

KEY_ENTRIES = KEY_ENTRIES + CURVES
if (PANELS) { ROWS = PANELS == 4 ? 2 : 1; COLUMNS = PANELS / ROWS; WIDE = PANELS > 1; PANEL_TITLE = 1 }
load 'frame.gp'
if (BARS eq 'xy') { unset errorbars; set errorbars 0 linewidth 0.6 }

curves_ends(value, axis) = strstrt(BARS, axis) ? sprintf(":(bar_end(%s, '%s', 0)):(bar_end(%s, '%s', 1))", value, axis, value, axis) : ''
curves_marks = curves_ends('across(i)', 'x') . curves_ends('up(i)', 'y') . \
    (BARS ne '' ? ' with ' . BARS . 'errorbars' : JOINED ? ' smooth unique with linespoints' : ' with points')
curves_data = "for [k in curves_present] i = int(k) FROM using (curves_has(i) ? across(i) : NaN):(up(i))"
curves_lines = JOINED && BARS ne '' ? curves_data . ' smooth unique with lines linestyle curve_style(i),' : ''
curves_key = JOINED ? 'linespoints' : 'points'
do for [curves_panel = (PANELS > 0):PANELS] {
    # gnuplot warns of a curve without points.
    array curves_seen[CURVES]
    do for [i = 1:CURVES] { curves_seen[i] = '' }
    visit(unused) = sum [i = 1:CURVES] curves_has(i) ? (curves_title = PANELS ? panel_name(0) : '', curves_seen[i] = ' ' . i, 0) : 0
    load 'each_row.gp'
    curves_present = ''
    do for [i = 1:CURVES] { curves_present = curves_present . curves_seen[i] }
    set title curves_title
    plot @UNDER @curves_lines @curves_data @curves_marks linestyle curve_style(i) @LOOK, \
        for [i = 1:CURVES] keyentry with @curves_key linestyle curve_style(i) @LOOK title curve_name(i) @ALSO
    unset label
    unset key
    if (GAP_X < LEFT) { unset ylabel }
}
unset multiplot
unset output
exit status 0
