# What the scatter figures share. A figure shows up to three kinds of keys, in the type and with the
# width, padding and values of the device's first timed row. MANY says that there are more kinds, which are users' files,
# and that the figures show all of them together. The steps INPUT_ROWS keep those rows, and CURVE_ROWS
# the first number of items for each kind, whose number is its `panel`.
CASE = 'scatter'
load 'style.gp'
load 'scatter_width.gp'

INPUT_ROWS = TIMED . '| first type ' . (HAS_WIDTH ? 'width padding' : '') . \
    '| usual = number values | where usual=1 or values=file | panel = number keys'
call 'select.gp' INPUT_ROWS . '| where panel<=4 | first row by panel'
TYPE = selected(1, 'type')
VALUES = selected(1, 'values')
ROW_WIDTH = selected(1, 'width'); PADDING = selected(1, 'padding')
ITEM_NAME = TYPE . (ROW_WIDTH eq '' || ROW_WIDTH eq '1' ? '' : ' in rows of ' . ROW_WIDTH)
MANY = COUNT > 3
KINDS = smaller(COUNT, 3)
CURVE_ROWS = INPUT_ROWS . (MANY ? '' : '| first n by panel')
array ITEMS[KINDS]
do for [kind = 1:KINDS] { ITEMS[kind] = selected(kind, 'n') }
pick(unused) = strcol('keys')
load 'distinct.gp'
KEYS = LIST
input_name(kind) = shorten(item(KEYS, kind), KINDS < 3 ? 28 : 14) . ' keys, ' . ITEMS[kind] . ' items'

# The same rows, in `using`.
FROM = CSV
shown(unused) = timed(0) && is('type', TYPE) && (!HAS_WIDTH || is('width', ROW_WIDTH) && is('padding', PADDING)) && \
    (is('values', VALUES) || is('values', 'file'))
of_kind(kind) = shown(0) && is('keys', item(KEYS, kind)) && is('n', ITEMS[kind])
of_any_kind(unused) = (sum [any = 1:KINDS] of_kind(any)) > 0
rate(kind, variant) = of_kind(kind) && is('variant', variant) ? cell('rate') : NaN
