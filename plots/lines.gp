# Opens a figure that has LINES named lines, from the top down, in place of frame.gp. The script
# gives line_name(line), and may give LINE_HEIGHT. After a row of panels, `eval NAME_LINES` names
# the lines of the next.

# A name's width in points, roughly, by narrow and wide letters.
letter_width(c) = strstrt('fijlrtI,.:- ', c) ? 2.7 : strstrt('mwMW%@…', c) ? 7 : \
    strstrt('ABCDGHNOQRUVXZ=+', c) ? 5.5 : 4.4
name_width(text) = sum [letter = 1:strlen(text)] letter_width(substr(text, letter, letter))
LEFT = 30
do for [lines_i = 1:LINES] { LEFT = larger(LEFT, 8 + name_width(line_name(lines_i))) }
if (!exists('WIDE')) { WIDE = LEFT > 125 || exists('RIGHT') && LEFT + RIGHT > 140 }
if (!exists('LINE_HEIGHT')) { LINE_HEIGHT = 11 }
PANEL_HEIGHT = LINE_HEIGHT * larger(LINES, 3)
load 'frame.gp'

# The names are labels, since gnuplot would take a tick's text for a format.
set yrange [LINES + 0.7:0.4]
unset ytics
NAME_LINES = 'do for [lines_i = 1:LINES] { set label line_name(lines_i) at graph 0, first lines_i right offset -0.6, 0 }'
eval NAME_LINES
