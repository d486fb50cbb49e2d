# Opens the output, at the width of a paper's column, and lays out the heading, key and panels.
# Load it after style.gp and before the first plot. It reads these, with lengths in points:
#   TITLE           what the figure shows; the device is named below it
#   NOTE            more text for the heading, which is wrapped (default: none)
#   KEY_ENTRIES     how many entries the key has (0)
#   KEY_COLUMNS     how many of them stand side by side, at most (3, or 6 if WIDE)
#   KEY_LENGTH      the characters in the longest of them (variants.gp sets it)
#   WIDE            1 to span both columns of the page (0)
#   ROWS, COLUMNS   of panels (1, 1); several make a multiplot, which the script must unset
#   PANEL_HEIGHT    of the area within a panel's axes (130)
#   PANEL_TITLE     the lines in a panel's own title (0)
#   LEFT, RIGHT     the margins beside the panels (40, 8)
#   GAP_X, GAP_Y    between panels (LEFT + 8, and room for the x axis)
#
# It gives point_size(size), for a mark that many times the usual size in any format.
# The heading and the key belong to the first panel: after it, `unset label` and `unset key`.

if (!exists('NOTE')) { NOTE = '' }
if (ANY_LEFT_OUT) { NOTE = NOTE . (NOTE eq '' ? '' : ' ') . LEFT_OUT_NOTE }
if (!exists('WIDE')) { WIDE = 0 }
if (!exists('KEY_ENTRIES')) { KEY_ENTRIES = 0 }
if (!exists('KEY_COLUMNS')) { KEY_COLUMNS = WIDE ? 6 : 3 }
if (!exists('ROWS')) { ROWS = 1 }
if (!exists('COLUMNS')) { COLUMNS = 1 }
if (!exists('PANEL_HEIGHT')) { PANEL_HEIGHT = 130 }
if (!exists('PANEL_TITLE')) { PANEL_TITLE = 0 }
if (!exists('LEFT')) { LEFT = 40 }
if (!exists('RIGHT')) { RIGHT = 8 }
BOTTOM = 27
if (!exists('GAP_X')) { GAP_X = LEFT + 8 }
if (!exists('GAP_Y')) { GAP_Y = BOTTOM + 4 }

FONT = 'DejaVu Sans'
FONT_SIZE = 7
LINE = 9.5
# gnuplot cannot measure text, so this is a mean width of the font's characters.
CHARACTER = 0.56 * FONT_SIZE

# 3 1/3 and 7 inches, which fit the two-column formats of the ACM and the IEEE.
frame_width(wide) = wide ? 504.0 : 240.0
# The long names of swept kernels, often in capitals, take fewer columns and then a wider figure.
frame_key_rows(wide, most) = ceil(real(KEY_ENTRIES) / \
    larger(1, smaller(most, int(frame_width(wide) / (24 + 1.15 * CHARACTER * KEY_LENGTH)))))
if (!WIDE && frame_key_rows(0, KEY_COLUMNS) > 9) { WIDE = 1; KEY_COLUMNS = 6 }
KEY_ROWS = frame_key_rows(WIDE, KEY_COLUMNS)
# gnuplot lets no key be taller than its panel.
PANEL_HEIGHT = larger(PANEL_HEIGHT, LINE * (KEY_ROWS + 2))
WIDTH = frame_width(WIDE)
LINE_LENGTH = int((WIDTH - 6) / CHARACTER)

# The note is broken into lines at its "\n", and at the last blank that fits.
array NOTE_LINES[strlen(NOTE) + 1]
NOTE_COUNT = 0
frame_rest = NOTE
frame_blank(i) = i == 0 ? LINE_LENGTH : substr(frame_rest, i, i) eq ' ' ? i : frame_blank(i - 1)
while (frame_rest ne '') {
    frame_end = strstrt(frame_rest . "\n", "\n")
    if (frame_end > LINE_LENGTH + 1) { frame_end = frame_blank(LINE_LENGTH + 1) }
    NOTE_COUNT = NOTE_COUNT + 1
    NOTE_LINES[NOTE_COUNT] = substr(frame_rest, 1, frame_end - 1)
    frame_rest = substr(frame_rest, frame_end + 1, strlen(frame_rest))
}

KEY_TOP = 5 + LINE * (2 + NOTE_COUNT)
TOP = KEY_TOP + LINE * (KEY_ROWS + PANEL_TITLE) + 7
frame_gap_y = GAP_Y + LINE * PANEL_TITLE
HEIGHT = real(ceil(TOP + ROWS * PANEL_HEIGHT + (ROWS - 1) * frame_gap_y + BOTTOM))

# Each terminal is scaled to give the same drawing. A point is 2 pixels in SVG and 4 in PNG.
SVG = FORMAT eq 'svg'
font_of(size) = sprintf('%s,%.1f', FONT, SVG ? 2 * size : size)
if (SVG) {
    set terminal svg size 2 * WIDTH, 2 * HEIGHT dynamic noenhanced background 'white' \
        font font_of(FONT_SIZE)
}
if (FORMAT eq 'png') {
    set terminal pngcairo size 4 * WIDTH, 4 * HEIGHT noenhanced background 'white' \
        font font_of(FONT_SIZE) fontscale 3 linewidth 2 pointscale 2.4
}
if (FORMAT eq 'pdf') {
    set terminal pdfcairo size WIDTH / 72, HEIGHT / 72 noenhanced background 'white' \
        font font_of(FONT_SIZE) fontscale 0.75 linewidth 1 pointscale 0.6
}
set output OUT
point_size(size) = size * (SVG ? 0.7 : 1)
set pointsize point_size(1)
# The first style is drawn first, and often ties with another, which must not hide it.
set style line 1 pointsize point_size(1.3)
set errorbars (SVG ? 0.7 : 1) linewidth 1

# A line of the heading that is too long, such as a processor's name, is set smaller.
frame_fit(text, size) = font_of(smaller(size, real(FONT_SIZE) * LINE_LENGTH / strlen(text)))
frame_y(line) = 1 - (LINE * line - 2) / HEIGHT
set label TITLE at screen 0.5, frame_y(0.9) center font frame_fit(TITLE, FONT_SIZE + 1)
set label WHERE at screen 0.5, frame_y(2) center font frame_fit(WHERE, FONT_SIZE) textcolor rgb '#444444'
do for [frame_i = 1:NOTE_COUNT] {
    set label NOTE_LINES[frame_i] at screen 0.5, frame_y(2 + frame_i) center textcolor rgb '#444444'
}

# An SVG would show a curve's automatic title, its `using`, as a tooltip.
set key noautotitle
unset key
if (KEY_ROWS > 0) {
    set key at screen 0.5, 1 - KEY_TOP / HEIGHT center top vertical maxrows KEY_ROWS Left reverse \
        samplen 1.5 width -0.5 spacing (SVG ? 0.9 : 1.13)
}
set title offset 0, -0.7
set xtics offset 0, (SVG ? 0.45 : 0.3)
set ytics offset 0.5, 0
set xlabel offset 0, (SVG ? 1.1 : 0.6)
set ylabel offset (SVG ? 1.9 : 1.2), 0

if (ROWS * COLUMNS > 1) {
    set multiplot layout ROWS, COLUMNS spacing screen GAP_X / WIDTH, frame_gap_y / HEIGHT \
        margins screen LEFT / WIDTH, 1 - RIGHT / WIDTH, BOTTOM / HEIGHT, 1 - TOP / HEIGHT
} else {
    set margins at screen LEFT / WIDTH, at screen 1 - RIGHT / WIDTH, \
        at screen BOTTOM / HEIGHT, at screen 1 - TOP / HEIGHT
}
