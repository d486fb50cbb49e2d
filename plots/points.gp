# Numbers the points of the CSV, whose rows stand together. Afterwards POINT_COUNT is how many there
# are, and point(0) in `using` is a row's, from 1.

# The parameters are the columns between the variant and the status.
unset datafile columnheaders
points_end(i) = strcol(i) eq 'status' ? i : points_end(i + 1)
set table '/dev/null'
plot CSV every ::::0 using (points_status = points_end(5)) with table
unset table
set datafile columnheaders
points_key(i) = i == points_status ? '.' : strcol(i) . ',' . points_key(i + 1)

array POINT_OF[ROW_COUNT]
POINT_COUNT = 0
points_last = ''
point(unused) = POINT_OF[row(0)]
visit(unused) = (points_now = points_key(5), POINT_COUNT = POINT_COUNT + (points_now ne points_last), \
    points_last = points_now, POINT_OF[row(0)] = POINT_COUNT)
load 'each_row.gp'
