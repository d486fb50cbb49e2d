# Where each variant's time goes: a panel for each variant, and a bar for each matrix. Many matrices
# get a bar for each power of ten of their time.
load 'spgemm.gp'

# A phase's number is written on its bars, so that they read in grey.
PHASES = 'analyse count scan expand sort compress compute other host'
PHASE_COLOURS = '#332288 #56B4E9 #000000 #E69F00 #882255 #CC79A7 #009E73 #999933 #CCCCCC'
ink(p) = place('analyse scan sort compute', word(PHASES, p)) ? 'white' : 'black'

# A row is a phase of a bar, and its shares add up to the number of its matrices.
steps = 'from phases | where source=mine share>0 | line = ' . (MANY ? 'max(1, min(6, floor(log10(time_s / share)) + 6))' : 'point') . \
    '| bar = number variant line | matrices = sum share by bar | part = sum 100 * share / matrices by bar phase | first row by bar phase'
earlier = ''
do for [p in PHASES] {
    earlier = earlier . p . ','
    steps = steps . sprintf('| end_%s = sum part where phase=%s by bar', p, earlier)
}
call 'select.gp' steps
wanted(unused) = MANY || matrix_number(0) > 0
load 'variants.gp'
if (COUNT == 0) { load 'nothing.gp' }
PANELS = COUNT
pick(unused) = strcol('phase')
load 'distinct.gp'
ALL = ''
do for [p = 1:words(PHASES)] { ALL = ALL . (position(LIST, word(PHASES, p)) ? sprintf(' %d', p) : '') }
if (MANY) {
    LINES = 6
    line_name(line) = line == 1 ? 'under 0.1 ms' : line == LINES ? '1 s or more' : \
        sprintf('%g to %g ms', 10.0**(line - 3), 10.0**(line - 2))
}

TITLE = 'Sparse product: time by phase'
NOTE = MANY ? 'The mean shares of the matrices that took so long. Beside a bar is their number.' : \
    "Below a bar's end are the quartiles of its time, and beside it the median in ms."
ROWS = (PANELS + 4) / 5
COLUMNS = (PANELS + ROWS - 1) / ROWS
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
set errorbars 0.4
set style fill solid 1 border linecolor rgb 'white'
# The least share that has room for a digit.
ROOM = 550 * 1.15 * COLUMNS / (WIDTH - LEFT - RIGHT - (COLUMNS - 1) * GAP_X)

phase(unused) = place(PHASES, strcol('phase'))
line_of(v) = !is('variant', v) || !mine(0) ? NaN : MANY ? cell('line') : matrix_number(0) ? matrix_number(0) : NaN
middle(p) = phase(0) == p ? cell('end_' . word(PHASES, p)) - cell('part') / 2 : OFF_AXIS
milliseconds(ms) = ms < 0.1 ? sprintf('%.3f', ms) : figure_text(ms)
quartile(name) = 100 * cell(name) / cell('time_s')
BESIDE = MANY ? "FROM using (114.9):(line_of(v)):(sprintf('%.0f', cell('matrices')))" : \
    "CSV using (timed(0) ? 100 : NaN):(line_of(v) + 0.44):(quartile('time_q1_s')):(quartile('time_q3_s')) " . \
    "with xerrorbars linestyle REFERENCE pointtype -1, " . \
    "CSV using (timed(0) ? 114.9 : NaN):(line_of(v)):(milliseconds(1e3 * cell('time_s')))"
do for [v in VARIANTS] {
    if (place(VARIANTS, v) > 1 && (place(VARIANTS, v) - 1) % COLUMNS == 0) { eval NAME_LINES }
    set title broken(v, 2)
    plot for [p in ALL] FROM using (middle(int(p))):(line_of(v)):(phase(0) == p ? cell('part') / 2 : 0):(0.36) \
            with boxxyerror fillcolor rgb word(PHASE_COLOURS, int(p)) linewidth 0.5, \
        for [p in ALL] FROM using (middle(int(p))):(line_of(v)):(phase(0) == p && cell('part') > ROOM ? p : '') \
            with labels font font_of(FONT_SIZE - 1) textcolor rgb ink(int(p)), \
        @BESIDE with labels left offset 0.2, 0, \
        for [p in ALL] keyentry with boxes fillcolor rgb word(PHASE_COLOURS, int(p)) title p . ' ' . word(PHASES, int(p))
    unset label
    unset key
}
unset multiplot
