# Compares the rows of the CSV with one variant at the same point. Afterwards BASELINE is the
# device's commonest baseline or, where none ran, its commonest variant, and speedup(0) in `using`
# is a row's speed-up over it, or NaN. The steps SPEEDUPS keep the other variants' compared rows, with
# that as `gain`; the host's rows have a baseline of their own, so it is taken from the rates.
# The variants in APART, if the script sets that, are no baselines.
RANKED_TOGETHER = exists('APART') ? ' variant!=' . APART : ''
SPEEDUPS = 'named = commonest baseline where source=mine speedup>0' . RANKED_TOGETHER . ' | any = max named' . \
    '| usual = commonest variant where source=mine time_s>=0 any!=1' . RANKED_TOGETHER . \
    '| base = max rate / max(speedup * named, usual) where named=1 or usual=1 by point | gain = rate / base'
call 'select.gp' SPEEDUPS
array SPEEDUP_OF[COUNT]
BASELINE = ''
visit(unused) = (BASELINE = is('named', '1') ? strcol('baseline') : is('usual', '1') ? strcol('variant') : BASELINE, \
    SPEEDUP_OF[row(0)] = cell('gain') > 0 ? cell('gain') : NaN, 0)
load 'each_row.gp'
if (BASELINE eq '') { load 'nothing.gp' }

# The steps know the baseline by one of its rows, since no text from the CSV enters a command.
baseline_row = 0
visit(unused) = is('variant', BASELINE) ? (baseline_row = row(0)) : 0
load 'each_row.gp'
SPEEDUPS = SPEEDUPS . sprintf('| itself = max 1 where row=%d by variant | where itself!=1 gain>0 |', baseline_row) . COMPARED
FROM = CSV
speedup(unused) = SPEEDUP_OF[row(0)]
