# What the interpolation figures share. It loads the style, and gives:
#   MANY                 whether the run has more than four fields
#   FIELD                a description of the run's first point, which the figures show
#   same_field(0)        in `using`: whether a row has that point's field, at any grid size
#   FILTER               a sentence on the device's filter
#   STEPPED              whether that filter has steps
#   has(v)               whether the latest variants.gp found that variant

CASE = 'interp'
load 'style.gp'

legend(variant) = variant eq 'model8' ? 'model8 (model)' : short_name(variant)
has(variant) = place(VARIANTS, variant) > 0

field_key(unused) = strcol('field') . '/' . strcol('dataset') . '/' . strcol('dims') . '/' . \
    strcol('channels') . '/' . strcol('boundary')
describe(unused) = shorten(strcol('field'), 28) . ', ' . strcol('dims') . 'D, ' . \
    (is('channels', '4') ? 'float4' : 'scalar') . ', ' . strcol('boundary')
KEY = ''
STEPS = ''
ROUNDING = ''
MODELLED = 0
note_first(unused) = KEY eq '' && timed(0) ? \
    (KEY = field_key(0), KIND = describe(0), GRID = strcol('grid'), POINTS_N = strcol('n'), 0) : 0
note_filter(unused) = timed(0) && is('variant', 'hardware') ? \
    (STEPS = strcol('filter_steps'), ROUNDING = strcol('filter_rounding'), 0) : 0
note_model(unused) = timed(0) && is('variant', 'model8') ? (MODELLED = 1) : 0
stats CSV using (note_first(0) + note_filter(0) + note_model(0)) nooutput
if (KEY eq '') { load 'nothing.gp' }

pick(unused) = timed(0) ? strcol('field') . '/' . strcol('dataset') : ''
ENOUGH = 5
load 'distinct.gp'
MANY = COUNT > 4
if (MANY) { KIND = KIND . ' (the first of many)' }

same_field(unused) = timed(0) && field_key(0) eq KEY
FIELD = KIND . ', grid ' . GRID
STEPPED = STEPS ne ''
FILTER = STEPPED ? 'The filter has ' . STEPS . ' steps across a cell (rounding: ' . ROUNDING . ').' : \
    ROUNDING eq 'none' ? "This device's filter is exact" . \
        (MODELLED ? "; model8 shows what a GPU's 8-bit weights would do." : '.') : \
    "The device's filter did not run."
