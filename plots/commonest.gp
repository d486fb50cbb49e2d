# Like distinct.gp, and then COMMONEST is the value that the most rows give, or ''.
load 'distinct.gp'
array commonest_rows[COUNT + 1]
do for [commonest_i = 1:COUNT + 1] { commonest_rows[commonest_i] = 0 }
if (COUNT > 1) {
    visit(unused) = (commonest_i = position(LIST, pick(0)), \
        commonest_i ? (commonest_rows[commonest_i] = commonest_rows[commonest_i] + 1) : 0)
    load 'each_row.gp'
}
commonest_at = 1
do for [commonest_i = 1:COUNT] {
    if (commonest_rows[commonest_i] > commonest_rows[commonest_at]) { commonest_at = commonest_i }
}
COMMONEST = COUNT ? item(LIST, commonest_at) : ''
