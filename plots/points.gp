# Numbers the points of the CSV. Afterwards POINT_COUNT is how many there are, and point(0) in
# `using` is a row's, from 1.
call 'select.gp' 'points = max point'
POINT_COUNT = int(selected(1, 'points'))
array POINT_OF[COUNT]
visit(unused) = (POINT_OF[row(0)] = int(cell('point')))
load 'each_row.gp'
FROM = CSV
point(unused) = POINT_OF[row(0)]
