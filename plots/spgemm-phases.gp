# Where each variant's time goes: a panel for each variant, and a bar for each matrix. Many matrices
# get a bar for each power of ten of their time.
load 'spgemm.gp'

# A phase's number is written on its bars, so that they read in grey.
PHASES = 'analyse count scan expand sort compress compute other host'
PHASE_COLOURS = '#332288 #56B4E9 #000000 #E69F00 #882255 #CC79A7 #009E73 #999933 #CCCCCC'
KINDS = words(PHASES)
ink(p) = place('analyse scan sort compute', word(PHASES, p)) ? 'white' : 'black'

FROM = series('phases')
wanted(unused) = mine(0) && (MANY || matrix_number(0) > 0)
load 'variants.gp'
if (COUNT == 0) { load 'nothing.gp' }

line_of(unused) = matrix_number(0)
if (MANY) {
    LINES = 6
    line_name(line) = line == 1 ? 'under 0.1 ms' : line == LINES ? '1 s or more' : \
        sprintf('%g to %g ms', 10.0**(line - 3), 10.0**(line - 2))
    line_of(unused) = larger(1, smaller(floor(log10(cell('time_s') / cell('share'))) + 6, LINES))
}

# SHARE sums a bar's shares up to and including each phase. A matrix's shares add up to 1.
array SHARE[COUNT * LINES * KINDS]
array SEEN[KINDS]
do for [i = 1:|SHARE|] { SHARE[i] = 0.0 }
do for [p = 1:KINDS] { SEEN[p] = 0 }
bar(v, line) = (v - 1) * LINES + int(line)
at(v, line, p) = (bar(v, line) - 1) * KINDS + p
visit(unused) = wanted(0) && (v = place(VARIANTS, strcol('variant'))) && (p = place(PHASES, strcol('phase'))) ? \
    (SEEN[p] = 1, i = at(v, line_of(0), p), SHARE[i] = SHARE[i] + cell('share')) : 0
load 'each_row.gp'
do for [i = 1:|SHARE|] { if ((i - 1) % KINDS) { SHARE[i] = SHARE[i] + SHARE[i - 1] } }
matrices(v, line) = SHARE[at(v, line, KINDS)]
up_to(v, line, p) = matrices(v, line) == 0 ? NaN : p == 0 ? 0 : 100 * SHARE[at(v, line, p)] / matrices(v, line)
middle(v, line, p) = (up_to(v, line, p - 1) + up_to(v, line, p)) / 2
width(v, line, p) = up_to(v, line, p) - up_to(v, line, p - 1)
ALL = ''
do for [p = 1:KINDS] { ALL = ALL . (SEEN[p] ? sprintf(' %d', p) : '') }

array MEDIAN[COUNT * LINES]; array LOWER[COUNT * LINES]; array UPPER[COUNT * LINES]
do for [i = 1:|MEDIAN|] { MEDIAN[i] = LOWER[i] = UPPER[i] = NaN }
FROM = CSV
visit(unused) = timed(0) && (v = place(VARIANTS, strcol('variant'))) ? (i = bar(v, matrix_number(0)), \
    MEDIAN[i] = cell('time_s'), LOWER[i] = cell('time_q1_s'), UPPER[i] = cell('time_q3_s')) : 0
if (!MANY) { load 'each_row.gp' }

TITLE = 'Sparse product: time by phase'
NOTE = MANY ? 'The mean shares of the matrices that took so long. Beside a bar is their number.' : \
    "Below a bar's end are the quartiles of its time, and beside it the median in ms."
ROWS = (COUNT + 4) / 5
COLUMNS = (COUNT + ROWS - 1) / ROWS
WIDE = COLUMNS > 1
KEY_ENTRIES = words(ALL)
KEY_COLUMNS = WIDE ? 5 : 3
KEY_LENGTH = 0
# A swept kernel's name is broken after its file's, and after its first value.
broken(text, times) = (i = strstrt(text, ':'), i == 0 || times == 0 ? shorten(text, 22) : \
    shorten(substr(text, 1, i - 1), 22) . "\n" . broken(substr(text, strstrt(text, ':') + 1, strlen(text)), times - 1))
PANEL_TITLE = strstrt(VARIANTS, ':') ? 3 : 1
RIGHT = 28
GAP_X = 32
load 'lines.gp'

set xrange [0:115]
set xtics 50
set xlabel 'share of time (%)'
unset grid
set errorbars (MANY ? 0 : 0.4)
set style fill solid 1 border linecolor rgb 'white'
# The least share that has room for a digit.
ROOM = 550 * 1.15 * COLUMNS / (WIDTH - LEFT - RIGHT - (COLUMNS - 1) * GAP_X)

load 'arrays.gp'
array EACH[LINES]
do for [line = 1:LINES] { EACH[line] = line }
# A killed run can hold the phases of a row that it lacks.
milliseconds(ms) = !(ms > 0) ? '' : ms < 0.1 ? sprintf('%.3f', ms) : figure_text(ms)
beside_bar(v, line) = matrices(v, line) == 0 ? '' : MANY ? sprintf('%.0f', matrices(v, line)) : \
    milliseconds(1e3 * MEDIAN[bar(v, line)])
quartile(v, line, upper) = MANY || matrices(v, line) == 0 ? 100 : \
    100 * (upper ? UPPER[bar(v, line)] : LOWER[bar(v, line)]) / MEDIAN[bar(v, line)]

do for [v = 1:COUNT] {
    if (v > 1 && (v - 1) % COLUMNS == 0) { eval NAME_LINES }
    set title broken(word(VARIANTS, v), 2)
    plot for [p in ALL] EACH using (middle(v, $1, int(p))):1:(width(v, $1, int(p)) / 2):(0.36) \
            with boxxyerror fillcolor rgb word(PHASE_COLOURS, int(p)) linewidth 0.5, \
        for [p in ALL] EACH using (middle(v, $1, int(p))):1:(width(v, $1, int(p)) > ROOM ? p : '') \
            with labels font font_of(FONT_SIZE - 1) textcolor rgb ink(int(p)), \
        EACH using (up_to(v, $1, KINDS)):($1 + 0.44):(quartile(v, $1, 0)):(quartile(v, $1, 1)) \
            with xerrorbars linestyle REFERENCE pointtype -1, \
        EACH using (114.9):1:(beside_bar(v, $1)) with labels left offset 0.2, 0, \
        for [p in ALL] keyentry with boxes fillcolor rgb word(PHASE_COLOURS, int(p)) title p . ' ' . word(PHASES, int(p))
    unset label
    unset key
}
unset multiplot
