# Load this before an array is plotted, which gnuplot 5.4 would read as CSV with a heading. The CSV
# can then be read only through each_row.gp, which undoes it.
set datafile separator whitespace
unset datafile columnheaders
