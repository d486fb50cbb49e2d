# Prints what each CASE.gp gives. cases.txt is what it printed with the scripts of release 0.2.0.
visit_rows = "SUM = 0; visit(unused) = (SUM = SUM + row(0) * counted(0)); load 'each_row.gp'; print SUM"

load 'interp.gp'
print MANY, ' ', FIELD, ' ', FILTER, ' ', STEPPED
counted(unused) = same_field(0)
eval visit_rows

load 'scatter.gp'
print MANY, ' ', TYPE, ' ', VALUES, ' ', KINDS, ' ', input_name(1)
counted(unused) = shown(0) + of_any_kind(0) + (rate(1, 'atomic') > 0)
eval visit_rows

METRIC = 'rate'
load 'list.gp'
load 'list_bars.gp'
print INPUT_COUNT, ' ', INPUT, SPREAD
counted(unused) = shown(METRIC) > 0
eval visit_rows

load 'spgemm.gp'
print MANY, ' ', LINES, ' ', line_name(1)
counted(unused) = matrix_number(0) + compared(0)
eval visit_rows

load 'rng.gp'
print MAPPINGS
