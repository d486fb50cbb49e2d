# What the spgemm figures share. It lists the points at which this device has a time: MATRICES is
# the list, LINES its length, and matrix_number(0) a row's place in it. MANY says that they are too
# many for a line each, and the list then stops short.
CASE = 'spgemm'
load 'style.gp'
APART = 'reuse,cusparse-reuse'

# The usual type and operation go without saying.
matrix_name(unused) = strcol('matrix') . (is('type', 'f64') ? '' : ', ' . strcol('type')) . \
    (is('op', 'aat') ? ', A·Aᵀ' : is('op', 'ab') ? ', A·B' : is('op', 'ata') ? ', Aᵀ·A' : is('op', 'rap') ? ', Pᵀ·A·P' : '')

call 'select.gp' TIMED . sprintf('| first row by point | line = number row | where line<=%d', MOST_LINES + 1)
pick(unused) = matrix_name(0)
load 'distinct.gp'
FROM = CSV
MATRICES = LIST
LINES = COUNT
MANY = COUNT > MOST_LINES
matrix_number(unused) = position(MATRICES, matrix_name(0))
line_name(line) = shorten(item(MATRICES, line), 26)

# The libraries are shown beside the device's rows: the host's, and the vendor's on the same card.
beside(unused) = is('backend', 'cpu') || is('variant', 'cusparse') && is('device', DEVICE)
compared(unused) = !is('time_s', '') && (mine(0) || beside(0)) && (MANY || matrix_number(0) > 0)
COMPARED = 'where time_s>=0 source=mine,host variant!=' . APART . ' or time_s>=0 source=card variant=cusparse' . \
    (MANY ? '' : '| here = max 1 where source=mine by point | where here=1')
legend(variant) = short_name(variant) . (place('cxsparse graphblas', variant) ? ' (CPU)' : \
    place('cusparse cusparse-reuse', variant) && BACKEND ne 'cuda' ? ' (CUDA)' : '')
