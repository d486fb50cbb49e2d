# A heat map of the time over the first two macros that a variant sweeps, for up to four variants.
# The macros are read from the rows' names, such as tiled:TX=8:TY=4.
load 'study.gp'
call 'select.gp' LARGEST . '| where variant=*:*=*:*=*'
after(text, mark) = substr(text, strstrt(text . mark, mark) + 1, strlen(text))
before(text, mark) = substr(text, 1, strstrt(text . mark, mark) - 1)
part(text, i) = i == 0 ? before(text, ':') : part(after(text, ':'), i - 1)
own_part(i) = part(strcol('variant'), i)

pick(unused) = own_part(0)
ENOUGH = 4
load 'distinct.gp'
SECTIONS = LIST
PANELS = COUNT
DEEPER = FAILED = 0
FASTEST = 1e300
SLOWEST = 0
visit(unused) = position(SECTIONS, own_part(0)) ? (DEEPER = DEEPER || own_part(3) ne '', \
    FAILED = FAILED || is('time_s', '') && !is('status', 'skipped'), \
    is('time_s', '') ? 0 : (FASTEST = smaller(FASTEST, cell('time_s')), SLOWEST = larger(SLOWEST, cell('time_s')))) : 0
load 'each_row.gp'
if (SLOWEST == 0) { load 'nothing.gp' }
SCALE = FASTEST < 1e-3 ? 1e6 : FASTEST < 1 ? 1e3 : 1

TITLE = CASE . ': time in ' . (SCALE == 1e6 ? 'µs' : SCALE == 1e3 ? 'ms' : 's') . ' over two macros'
NOTE = at_point(0) . 'Medians; lighter is faster.' . (DEEPER ? ' Each cell is the best over the further macros.' : '') . \
    (FAILED ? ' × went wrong.' : '')
ROWS = PANELS == 4 ? 2 : 1; COLUMNS = PANELS / ROWS; WIDE = PANELS > 1; PANEL_TITLE = 1
load 'frame.gp'

# Viridis, whose lightness rises steadily.
set palette defined (0 '#fde725', 1 '#5ec962', 2 '#21918c', 3 '#3b528b', 4 '#440154')
set cbrange [0:1]
unset colorbox
unset grid
unset key
shade(time) = log(time / FASTEST) / larger(log(SLOWEST / FASTEST), log(1.5))
is_count(text) = (sum [c = 1:strlen(text)] strstrt('0123456789', substr(text, c, c)) > 0) == strlen(text)
# Counts stand in rising order, and other values in that of the rows.
rank(list, text) = (sum [w = 1:words(list)] is_count(word(list, w))) < words(list) ? place(list, text) : \
    int(sum [w = 1:words(list)] real(word(list, w)) <= real(text))
with_value(list, i) = place(list, after(own_part(i), '=')) ? list : list . ' ' . after(own_part(i), '=')

do for [panel = 1:PANELS] {
    XS = YS = ''
    in_panel(unused) = position(SECTIONS, own_part(0)) == panel
    visit(unused) = in_panel(0) ? (XS = with_value(XS, 1), YS = with_value(YS, 2), \
        X_NAME = before(own_part(1), '='), Y_NAME = before(own_part(2), '='), 0) : 0
    load 'each_row.gp'
    NX = words(XS); NY = words(YS)
    array BEST[NX * NY]
    array WRONG[NX * NY]
    do for [i = 1:NX * NY] { BEST[i] = 1e300; WRONG[i] = 0 }
    visit(unused) = in_panel(0) ? \
        (at = (rank(YS, after(own_part(2), '=')) - 1) * NX + rank(XS, after(own_part(1), '=')), \
        is('time_s', '') ? (WRONG[at] = WRONG[at] || !is('status', 'skipped')) : (BEST[at] = smaller(BEST[at], cell('time_s')))) : 0
    load 'each_row.gp'

    set title shorten(item(SECTIONS, panel), 30)
    set xlabel X_NAME
    set ylabel Y_NAME
    set xrange [0.5:NX + 0.5]
    set yrange [0.5:NY + 0.5]
    set xtics scale 0 ()
    set ytics scale 0 ()
    do for [text in XS] { set xtics add (shorten(text, 10) rank(XS, text)) }
    do for [text in YS] { set ytics add (shorten(text, 7) rank(YS, text)) }
    do for [i = 1:NX * NY] {
        x = (i - 1) % NX + 1; y = (i - 1) / NX + 1
        if (BEST[i] < 1e300) {
            set object rectangle from x - 0.5, y - 0.5 to x + 0.5, y + 0.5 behind \
                fillcolor palette fraction shade(BEST[i]) fillstyle solid border linecolor rgb 'white'
            set label figure_text(SCALE * BEST[i]) at x, y center front \
                font font_of(smaller(FONT_SIZE, 60.0 / NX)) textcolor rgb (shade(BEST[i]) > 0.45 ? 'white' : 'black')
        } else {
            set label (WRONG[i] ? '×' : '') at x, y center
        }
    }
    plot -1 notitle
    unset label
    unset object
}
unset multiplot
unset output
