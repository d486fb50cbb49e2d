# Draws a whole figure of more inputs than could have a mark each, and ends the script. The wanted
# rows of each variant are gathered in bands of across(0), and each band's mark is the geometric mean
# of across(0) and up(0), with bars of one geometric standard deviation. Rows from select.gp know
# their points, so a band then keeps only the first tier of `common`.
#
# Beside frame.gp's TITLE and NOTE and the axes' labels, the script gives BASE, 2 or 10, for the
# horizontal axis, and BANDS, how many there are to a power of ten; 0 makes one mark of all rows.
trend_same = FROM eq '$SELECTED'
CSV = system('mktemp')
set print CSV
print 'variant,input,x,y'
unset print
set table CSV append
plot FROM using (wanted(0) ? sprintf('%s,%s,%.17g,%.17g', strcol('variant'), trend_same ? strcol('point') : '', across(0), up(0)) : ',') with table
unset table
steps = sprintf('where x>0 y>0 | band = max(0, floor(%g * log10(x) + 0.5)) | tier = common input by band | tiers = max tier', BANDS) . \
    '| where tier=1 | mark = number band variant'
do for [axis in 'x y'] {
    steps = steps . sprintf('| centre = geomean %s by mark | variance = mean log2(%s / centre)^2 by mark', axis, axis) . \
        sprintf('| %s = centre | %s_spread = 2^variance^0.5', axis, axis)
}
call 'select.gp' steps . '| first row by mark' 'or none'
system "rm '" . select_escape(CSV) . "'"

wanted(unused) = 1
across(curve) = cell('x')
up(curve) = cell('y')
bar_end(value, axis, upper) = axis eq 'x' && BANDS ? value : value * cell(axis . '_spread')**(upper ? 1 : -1)
NOTE = 'A mark is the geometric mean over ' . (BANDS ? 'the inputs near it' : 'all inputs') . \
    (trend_same ? ' that the variants have in common' : '') . ', and a bar is one geometric standard deviation.' . \
    (COUNT && selected(1, 'tiers') > 1 ? ' A variant that lacks many of them has no mark.' : '') . NOTE
undefine PANELS CURVES KEY_ENTRIES LOOK UNDER ALSO HOLD
BARS = 'xy'; JOINED = 1; KEY_COLUMNS = 2; PANEL_HEIGHT = 190
set grid xtics
load 'curves.gp'
