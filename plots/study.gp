# What the figures of a study file share, which are the scripts study_FIGURE.gp. They are given CASE.
#   LARGEST       steps for select.gp, which keep the device's rows at the point with the most work
#   at_point(0)   the point of the first selected row, as a sentence
load 'style.gp'
LARGEST = 'where source=mine | most = max rate * time_s by point | sort -most | first point'
study_head(cells) = substr(cells, 1, strstrt(cells, ',') - 1)
study_pairs(names, cells, inside) = study_head(names) eq 'status' ? '' : \
    (inside ? ' ' . study_head(names) . '=' . study_head(cells) : '') . \
    study_pairs(select_rest(names), select_rest(cells), inside || study_head(names) eq 'variant')
at_point(unused) = (study_point = study_pairs($SELECTED[1], $SELECTED[2], 0)) eq '' ? '' : 'At' . study_point . ".\n"
