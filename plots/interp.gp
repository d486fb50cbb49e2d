# What the interpolation figures share. It loads the style, and gives:
#   MANY                 whether the run has more than four fields, or is a survey
#   FIELD                a description of the run's first point, which the figures show
#   FIELD_ROWS           steps that keep the rows with that point's field, at any grid size
#   same_field(0)        in `using`: whether a row is one of those
#   FILTER               a sentence on the device's filter
#   STEPPED              whether that filter has steps
#   scheme_style(s)      the style of a scheme's curve
#   has(v)               whether the latest variants.gp found that variant
CASE = 'interp'
load 'style.gp'
legend(variant) = variant eq 'model8' ? 'model8 (model)' : short_name(variant)
has(variant) = place(VARIANTS, variant) > 0
# A scheme that several variants share has a style that none of them wears.
scheme_style(scheme) = strstrt(scheme, 'linear') ? 10 : \
    style(scheme eq 'bspline' ? scheme : strstrt(scheme, 'cubic') ? 'tricubic' : 'tetrahedral')

FIELD_COLUMNS = 'field dataset dims channels boundary'
FIELD_ROWS = TIMED . '| first ' . FIELD_COLUMNS
call 'select.gp' TIMED . '| fields = distinct field dataset | modelled = max 1 where variant=model8' . \
    '| start = number row | filter = number row where variant=hardware | where start=1 or filter=1'
MANY = SURVEY || selected(1, 'fields') > 4
KIND = shorten(selected(1, 'field'), 28) . ', ' . selected(1, 'dims') . 'D, ' . (selected(1, 'channels') eq '4' ? 'float4' : 'scalar') . \
    ', ' . selected(1, 'boundary') . (MANY ? ' (the first of many)' : '')
FIELD = KIND . ', grid ' . selected(1, 'grid')
POINTS_N = selected(1, 'n')
array FIELD_CELLS[5]
do for [i = 1:5] { FIELD_CELLS[i] = selected(1, word(FIELD_COLUMNS, i)) }
same_field(unused) = timed(0) && (sum [field_i = 1:5] is(word(FIELD_COLUMNS, field_i), FIELD_CELLS[field_i])) == 5

filter(name) = selected(COUNT, 'variant') eq 'hardware' ? selected(COUNT, 'filter_' . name) : ''
STEPPED = filter('steps') ne ''
FILTER = STEPPED ? 'The filter has ' . filter('steps') . ' steps across a cell (rounding: ' . filter('rounding') . ').' : \
    filter('rounding') eq 'none' ? "This device's filter is exact" . \
        (selected(1, 'modelled') eq '1' ? "; model8 shows what a GPU's 8-bit weights would do." : '.') : \
    "The device's filter did not run."
FROM = CSV
