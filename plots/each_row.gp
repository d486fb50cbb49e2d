# Evaluates visit(0), which must give a number, for each row of the file FROM:
#
#     TOTAL = 0
#     visit(unused) = timed(0) ? (TOTAL = TOTAL + cell('time_s')) : 0
#     load 'each_row.gp'

# `stats` heeds the axis ranges, so the rows go to a table instead; a datablock would take quadratic
# time. gnuplot warns of a file that has only its header, so the first pass looks for a second line.
set table '/dev/null'
set datafile separator comma
unset datafile columnheaders
plot FROM every ::::1 using (each_any = column(0)) with table
set datafile columnheaders
if (each_any) { plot FROM using (visit(0), 0) with table }
unset table
