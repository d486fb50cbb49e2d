# Shared by the list figures, which first name in METRIC a column that they draw.
#
# INPUTS lists the INPUT_COUNT pairs of `n` and `keys` that have it. shown(name) is a cell's number
# in the rows of the pair INPUT, which starts as the first. The steps MEASURED number them as `panel`.
CASE = 'list'
load 'style.gp'

MEASURED = TIMED . ' ' . METRIC . '>=0 | panel = number n keys'
call 'select.gp' MEASURED . '| first row by panel'
input(unused) = strcol('n') . ' nodes, keys: ' . shorten(strcol('keys'), 28)
pick(unused) = input(0)
load 'distinct.gp'
FROM = CSV
INPUTS = LIST
INPUT_COUNT = COUNT
INPUT = item(INPUTS, 1)
shown(name) = timed(0) && input(0) eq INPUT ? cell(name) : NaN
