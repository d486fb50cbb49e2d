# Bin counts with the band that holds 95% of fair counts, and the chi-square test.
# Up to four samples: the first, the last under `mixed`, the least even, and `rejection` beside it.
# An added variant gives its first.
load 'rng.gp'
if (SURVEY) { load 'nothing.gp' }
call 'select.gp' 'from ranges | where source=mine | start = number row | theirs = number row where ' . ADDED . \
    '| sort -row | mixed = number row where range=mixed | sort row | ratio = chi_square / degrees_of_freedom | sort -ratio' . \
    '| worst = number row where ratio>=0 | beside = max worst where worst=1 by point bounds | sort row' . \
    '| where start=1 or theirs=1 or mixed=1 or worst=1 or beside=1 variant=rejection'

BINS = series('bins')
sample(unused) = strcol('variant') . ' ' . strcol('generator') . ' ' . strcol('range') . ' ' . strcol('n') . ' ' . \
    strcol('threads') . ' ' . strcol('seeding') . ' ' . strcol('seed') . ' ' . strcol('subsequence') . ' ' . \
    strcol('offset') . ' ' . strcol('bounds')
shown(unused) = is('variant', word(SAMPLE, 1)) && mine(0) && sample(0) eq SAMPLE
middle(unused) = shown(0) ? (cell('value') + cell('last_value')) / 2 : NaN
verdict(unused) = is('p_value', '') ? 'no chi-square test' : \
    sprintf('χ² = %.4g on %d d.f., ', cell('chi_square'), int(cell('degrees_of_freedom'))) . \
    (cell('p_value') < 1e-300 ? 'p < 1e-300' : sprintf('p = %.3g', cell('p_value')))
heading(unused) = sprintf("%s on %s\n%s draws in %s%s\n%s", shorten(strcol('variant'), 32), strcol('generator'), \
    strcol('draws'), strcol('bounds'), is('range', 'mixed') ? ' (mixed)' : '', verdict(0))

TITLE = 'Bin counts of random integers'
NOTE = 'The grey band holds 95% of fair counts.'
WIDE = COUNT > 1
COLUMNS = smaller(COUNT, 2)
ROWS = (COUNT + 1) / 2
PANEL_HEIGHT = 85
PANEL_TITLE = 3
GAP_Y = 36
LEFT = 66
RIGHT = 26
load 'frame.gp'

# One pass finds a panel's extent: its values LOW to HIGH, and its counts LEAST to MOST.
widen(unused) = (LOW = smaller(LOW, cell('value')), HIGH = larger(HIGH, cell('last_value')), \
    LEAST = smaller(LEAST, smaller(cell('count'), cell('band_low'))), \
    MOST = larger(MOST, larger(cell('count'), cell('band_high'))))

unset errorbars
set xlabel 'value'
set ylabel 'count (draws)' offset 0, 0
set format y '%.0f'
do for [i = 1:COUNT] {
    LOW = LEAST = 1e300
    HIGH = MOST = -1e300
    set autoscale
    stats FROM using (row(0) == i ? (SAMPLE = sample(0), HEADING = heading(0), 0) : NaN) nooutput
    stats BINS using (shown(0) ? widen(0) : NaN) nooutput
    DIGITS = larger(strlen(sprintf('%.0f', LOW)), strlen(sprintf('%.0f', HIGH)))
    STEP = larger(round_step(HIGH - LOW + 1, 40 / (DIGITS + 2)), 1)
    SPREAD = larger(MOST - LEAST, 2)
    set title HEADING
    set xrange [LOW - 0.5:HIGH + 0.5]
    set yrange [LEAST - 0.08 * SPREAD:MOST + 0.08 * SPREAD]
    set xtics STEP format (STEP >= 1e6 && abs(LOW) < 50 * STEP ? '%.3g' : '%.0f')
    set ytics larger(round_step(SPREAD, 5), 1)
    plot BINS using (middle(0)):'expected':(cell('value') - 0.5):(cell('last_value') + 0.5):'band_low':'band_high' \
            with boxxyerror linecolor rgb '#d9d9d9' linewidth 0.5 fillstyle solid border, \
        BINS using (middle(0)):'expected':((cell('last_value') - cell('value') + 1) / 2) \
            with xerrorbars linestyle REFERENCE pointtype -1, \
        BINS using (middle(0)):'count' with points linestyle style(word(SAMPLE, 1))
    unset label
}
unset multiplot
