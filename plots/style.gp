# What every figure loads first, after naming its case. frame.gp then opens the output.
#
#     CASE = 'scatter'
#     load 'style.gp'
#
# A script runs in a run's folder, with GNUPLOT_LIB naming this one. These may be set with -e:
#   DATA      another folder for the CSV, with its last slash
#   ROW       a row of CASE.csv, from 0; the figure shows that row's device
#   FORMAT    'svg', 'png' or 'pdf'
#   OUT       the file to write
#   RECORDED  1 to label the figure as drawn from a recorded run
#   SURVEY    1 for a run of the survey preset
#
# It gives the script:
#   CSV, series(name)        the files CASE.csv and CASE.name.csv
#   BACKEND, DEVICE, WHERE   the device, and its name for a heading
#   style(variant)           a variant's line style; there are also REFERENCE and GUIDE
#   added(variant)           whether it is not built in: a user's kernel, or a loaded case's variant
#   legend(variant)          its name in a key; a case may add to short_name(variant)
#   TIMED, COMPARED          steps for select.gp, which keep the rows of timed(0) and compared(0)
#   OURS, ADDED              conditions for it, on whether a variant is built in
#   MOST_LINES               how many inputs a figure shows one by one
#   ROW_COUNT                of CSV
#   figure_text(x)           a number to three digits
#   place(list, word)        a word's position in a list, or 0
#   shorten(text, length)    a name, with its middle left out if it is longer
#   superscript(n)           an integer as an exponent
#   round_step(width, parts) a step for ticks that cuts a range into at most so many parts
# and, for the row at hand in `using` (a gnuplot function must have an argument, hence the 0):
#   mine(0)                  whether the row is that device's
#   timed(0)                 the same, and the row has a time
#   compared(0)              the same, or it is a timed row of the host
#   row(0)                   its number, from 1
#   is(name, text)           whether a cell has that text
#   cell(name)               a cell's number, or NaN if it is empty
#   slow(rate), fast(rate)   the quartiles of a rate or speed-up, from those of the row's time
#
# Text from the CSV is only ever the value of a variable, and enhanced text is off, so it stays text.

if (!exists('DATA')) { DATA = '' }
if (!exists('ROW')) { ROW = 0 }
if (!exists('RECORDED')) { RECORDED = 0 }
if (!exists('SURVEY')) { SURVEY = 0 }
if (!exists('FORMAT')) { FORMAT = 'png' }
if (!exists('OUT')) { OUT = CASE . '.' . FORMAT }

set encoding utf8
set datafile separator comma
set datafile columnheaders
set datafile commentschars ''
# Without this, no line is drawn through the rows that a filter leaves out.
set datafile missing NaN

smaller(a, b) = a < b ? a : b
larger(a, b) = a > b ? a : b
place(list, item) = int(sum [place_i = 1:words(list)] word(list, place_i) eq item ? place_i : 0)
shorten(text, length) = strlen(text) <= length ? text : \
    substr(text, 1, length / 2) . '…' . substr(text, strlen(text) - (length - 1) / 2 + 1, strlen(text))
superscript(n) = n < 0 ? '⁻' . superscript(-n) : \
    (n > 9 ? superscript(n / 10) : '') . word('⁰ ¹ ² ³ ⁴ ⁵ ⁶ ⁷ ⁸ ⁹', n % 10 + 1)
figure_text(x) = sprintf(x < 999.5 ? '%.3g' : '%.0f', x)
round_up(x, unit) = unit * (x <= unit ? 1 : x <= 2 * unit ? 2 : x <= 5 * unit ? 5 : 10)
round_step(width, parts) = round_up(real(width) / parts, 10.0**floor(log10(real(width) / parts)))

CSV = DATA . CASE . '.csv'
series(name) = DATA . CASE . '.' . name . '.csv'
is(name, text) = strcol(name) eq text
cell(name) = strcol(name) eq '' ? NaN : column(name)
slow(rate) = rate * cell('time_s') / cell('time_q3_s')
fast(rate) = rate * cell('time_s') / cell('time_q1_s')

# gnuplot warns of a curve with no points, so one that may have none sends its other rows here.
OFF_AXIS = 1e-300

# The file that each_row.gp reads, and with it distinct.gp, variants.gp and log_axis.gp.
FROM = CSV

# The variants that wear each style, in order. Added ones follow them.
WEARERS_interp = 'packed hardware buffer tetrahedral nearest8 model8 tricubic auto bspline - - -'
WEARERS_scatter = 'auto atomic private cached cas subgroup fixed sort partition cub racy -'
WEARERS_rng = 'rejection float-recipe multiply-shift float-ceil float-naive auto modulo - - curand - -'
WEARERS_list = 'aggregated exchange direct pairwise cas skiplist malloc sort - cub - -'
WEARERS_spgemm = 'auto esc-basic esc block reuse graphblas cxsparse - - cusparse cusparse-reuse -'
WEARERS = exists('WEARERS_' . CASE) ? value('WEARERS_' . CASE) : ''
BUILT_IN = '-,'
do for [style_name in WEARERS] { BUILT_IN = BUILT_IN . style_name . ',' }
added(variant) = strstrt(',' . BUILT_IN, ',' . variant . ',') == 0
guest(variant) = added(variant)  # its name in release 0.2.0
OURS = 'variant=' . BUILT_IN
ADDED = 'variant!=' . BUILT_IN

ANY_ADDED = 0
row(unused) = int(column(0)) + 1
stats CSV using (column(0) == ROW ? (BACKEND = strcol('backend'), DEVICE = strcol('device'), 0) : 0, \
    ANY_ADDED = ANY_ADDED || !is('time_s', '') && added(strcol('variant')), ROW_COUNT = row(0)) nooutput
WHERE = DEVICE . ' (' . (BACKEND eq 'cuda' ? 'CUDA' : BACKEND eq 'opencl' ? 'OpenCL' : BACKEND) . \
    (RECORDED ? ', recorded)' : ')')
mine(unused) = is('backend', BACKEND) && is('device', DEVICE)
timed(unused) = mine(0) && !is('time_s', '')
compared(unused) = (mine(0) || is('backend', 'cpu')) && !is('time_s', '')
TIMED = 'where time_s>=0 source=mine'
COMPARED = 'where time_s>=0 source=mine,host'
wanted(unused) = 1
MOST_LINES = 40

# Okabe and Ito's colours, then Paul Tol's. Each has a point type of its own, to read in grey.
COLOURS = '#0072B2 #D55E00 #009E73 #CC79A7 #E69F00 #56B4E9 #882255 #999933 #332288 #000000 #777777 #44AA99'
POINTS = '7 5 9 13 11 6 3 12 10 4 2 8'
do for [i = 1:12] {
    set style line i linecolor rgb word(COLOURS, i) linewidth 1.6 pointtype int(word(POINTS, i))
}
# Twelve bolder ones pair colours and marks that no built-in variant has.
STYLES = 24
do for [i = 13:STYLES] {
    set style line i linecolor rgb word('#EE3377 #663300 #AA4499 #117733 #44AA99', (i - 13) % 5 + 1) \
        linewidth 2.2 pointtype int(word('15 8 1 14', (i - 13) % 4 + 1))
}
REFERENCE = 30
GUIDE = 31
set style line REFERENCE linecolor rgb '#000000' linewidth 1.2
set style line GUIDE linecolor rgb '#777777' linewidth 1.2 dashtype 2

# Where added variants outnumber the styles left, those are preferred that were timed most often,
# and then the fastest: a row counts for more than the logarithm of any rate.
LEFT_OUT_NOTE = ''
ANY_LEFT_OUT = KEY_LENGTH = 0
if (ANY_ADDED) {
    call 'select.gp' 'where time_s>=0 ' . ADDED . '| score = sum 1e6 + log2(rate) where rate>0 by variant' . \
        '| first row by variant | all = count 1 | sort -score | rank = number row | sort row' . \
        sprintf('| where rank<=%d', STYLES - words(WEARERS))
    do for [style_i = 1:COUNT] { WEARERS = WEARERS . ' ' . selected(style_i, 'variant') }
    LEFT_OUT_NOTE = sprintf('Of %s added variants, the %d fastest are drawn.', selected(1, 'all'), COUNT)
    FROM = CSV
}
style(variant) = place(WEARERS, variant) ? place(WEARERS, variant) : 12
short_name(variant) = shorten(variant, 44)
legend(variant) = short_name(variant)

set border 3 linecolor rgb '#444444'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#000000'
set grid ytics linecolor rgb '#dddddd' linetype 1 linewidth 0.8
# A white disc behind each mark would hide short quartile bars.
set pointintervalbox 0
