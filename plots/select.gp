# Has harness select, group and average rows of the CSV, by the steps in docs/figures.md:
#
#     call 'select.gp' TIMED . '| first keys | mean = geomean rate by variant | first row by variant'
#
# Afterwards FROM has the result, COUNT is the number of its rows, and selected(i, name) is the text
# of a cell, from row 1. If there are none the figure is left out, unless 'or none' follows the steps.
select_none = ARGC > 1
select_escape(text) = (select_at = strstrt(text, "'")) ? \
    substr(text, 1, select_at) . "\\''" . select_escape(substr(text, select_at + 1, strlen(text))) : text

# When gnuplot is run by hand, the program is that of the checkout or prefix that holds this folder.
# Each line that it prints starts with a number of its own, so no cell can end the block.
load '< echo ''$SELECTED << END''; root="${GNUPLOT_LIB##*:}/.."; PATH="$root/build:$root:$root/../../bin:$PATH"; ' . \
    sprintf('"${FIGURE_PROGRAM:-harness}" tabulate ''%s'' %d ''%s''; echo END', select_escape(CSV), ROW, select_escape(ARG1))
if (|$SELECTED| == 0) { exit status 1 }
FROM = '$SELECTED'
COUNT = |$SELECTED| - 1
if (COUNT == 0 && !select_none) { load 'nothing.gp' }

select_rest(cells) = substr(cells, strstrt(cells, ',') + 1, strlen(cells))
select_find(names, cells, name) = names eq '' || strstrt(names, name . ',') == 1 ? \
    substr(cells, 1, strstrt(cells, ',') - 1) : select_find(select_rest(names), select_rest(cells), name)
selected(i, name) = select_find($SELECTED[1] . ',', $SELECTED[i + 1] . ',', name)
