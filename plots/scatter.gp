# What the scatter figures share. A figure shows up to three kinds of keys, in the type and with the
# values of the device's first timed row. MANY says that there are more kinds, which are users' files,
# and that the figures show all of them together.
CASE = 'scatter'
load 'style.gp'

pick(unused) = timed(0) ? strcol('type') : ''
load 'distinct.gp'
if (COUNT == 0) { load 'nothing.gp' }
TYPE = item(LIST, 1)

pick(unused) = timed(0) && is('type', TYPE) ? strcol('values') : ''
load 'distinct.gp'
VALUES = item(LIST, 1)
shown(unused) = timed(0) && is('type', TYPE) && (is('values', VALUES) || is('values', 'file'))

pick(unused) = shown(0) ? strcol('keys') : ''
ENOUGH = 4
load 'distinct.gp'
KEYS = LIST
MANY = COUNT > 3
KINDS = smaller(COUNT, 3)

# A curve over the bins keeps to one number of items: the first for its keys.
array ITEMS[KINDS]
do for [kind = 1:KINDS] {
    pick(unused) = shown(0) && is('keys', item(KEYS, kind)) ? strcol('n') : ''
    ENOUGH = 1
    load 'distinct.gp'
    ITEMS[kind] = item(LIST, 1)
}
of_kind(kind) = shown(0) && is('keys', item(KEYS, kind)) && is('n', ITEMS[kind])
of_any_kind(unused) = (sum [any = 1:KINDS] of_kind(any)) > 0
input_name(kind) = shorten(item(KEYS, kind), KINDS < 3 ? 28 : 14) . ' keys, ' . ITEMS[kind] . ' items'
rate(kind, variant) = of_kind(kind) && is('variant', variant) ? cell('rate') : NaN
