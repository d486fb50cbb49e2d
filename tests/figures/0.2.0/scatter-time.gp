CASE = 'scatter'
load 'style.gp'
TITLE = 'Time of atomic'
load 'frame.gp'
set logscale x 2
set xlabel 'bins'
set ylabel 'time (s)'
plot CSV using (timed(0) && is('variant', 'atomic') ? cell('bins') : NaN):'time_s':'time_q1_s':'time_q3_s' \
    with yerrorbars linestyle style('atomic')
