# The step that repeats on a known pattern, against the fastest whole product on the same device.
load 'spgemm.gp'
call 'select.gp' 'where status=ok source=mine or status=ok source=card variant=cusparse-reuse' . \
    '| here = max 1 where source=mine by point variant | where source=mine or here!=1' . \
    '| whole = max rate where source=mine variant!=' . APART . ' by point | gain = rate / whole | where gain>0 variant=' . APART
set xlabel 'speed-up (× the fastest whole product)'
TITLE = 'Sparse product: new values on a known pattern'
if (MANY) {
    NOTE = 'Without the analysis.'
    TOTAL = 0
    across(unused) = cell('gain')
    set ylabel 'products with at most that (%)'
    load 'cumulative.gp'
}
NOTE = 'Medians and quartiles, without the analysis.'
line_of(unused) = matrix_number(0)
load 'speedup_lines.gp'
