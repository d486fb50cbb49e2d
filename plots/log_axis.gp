# Makes an axis logarithmic, with a range that holds some values of the rows of FROM and with ticks
# whose labels fit, for one point as for twelve decades:
#
#     span(unused) = timed(0) ? hold(slow(cell('rate'))) + hold(fast(cell('rate'))) : 0
#     call 'log_axis.gp' 'y' 10
#
# The arguments are the axis and the base, 2 or 10. With a third, 'once', span is evaluated once and
# not for each row. hold(value) ignores all but positive numbers.
# NARROW = 1 makes room for fewer labels across. Afterwards the axis runs from AXIS_LOW to AXIS_HIGH.

# A `load` clears the arguments.
axis_name = ARG1
axis_base = real(ARG2)
axis_narrow = exists('NARROW') && NARROW
axis_low = 1e300
axis_high = 0
hold(value) = value > 0 ? (axis_low = smaller(axis_low, value), axis_high = larger(axis_high, value), 0) : 0
visit(unused) = span(0)
if (ARGC > 2) { axis_unused = span(0) } else { load 'each_row.gp' }
if (axis_high == 0) { axis_low = axis_high = 1 }

# From here on the ends are exponents. The range covers at least one power, with a margin.
axis_low = log(axis_low) / log(axis_base)
axis_high = log(axis_high) / log(axis_base)
axis_margin = larger(0.05 * (axis_high - axis_low), (1.1 - (axis_high - axis_low)) / 2)
axis_low = axis_low - axis_margin
axis_high = axis_high + axis_margin

# Moderate numbers are written out. A short range has labels at 2 and 5 too, or else whole powers.
axis_plain = axis_base == 2 ? axis_high < 13 : axis_low > -3.3 && axis_high < 4
axis_fine = axis_base == 10 && axis_plain && axis_high - axis_low < (axis_name ne 'x' ? 2.7 : axis_narrow ? 1.7 : 2)
if (!axis_fine && floor(axis_high) - ceil(axis_low) < 1) {
    axis_low = smaller(axis_low, floor(axis_low + axis_margin + 1e-9) - 0.1)
    axis_high = larger(axis_high, ceil(axis_low) + 1.1)
}
axis_step = ceil((axis_high - axis_low) / (axis_name ne 'x' ? 9 : axis_narrow ? 4.5 : 7))
if (axis_base == 2) { axis_step = 2**ceil(log(axis_step) / log(2)) }

axis_label(factor, power) = axis_plain ? sprintf('%g', factor * axis_base**power) : \
    sprintf('%d', int(axis_base)) . superscript(power)
axis_labelled(factor, power) = factor == 1 ? power % axis_step == 0 : axis_fine && (factor == 2 || factor == 5)

AXIS_LOW = axis_base**axis_low
AXIS_HIGH = axis_base**axis_high
eval sprintf('set %srange [%g:%g]; set logscale %s; set %stics ()', \
    axis_name, AXIS_LOW, AXIS_HIGH, axis_name, axis_name)
do for [axis_power = floor(axis_low):ceil(axis_high)] for [axis_factor = 1:(axis_step == 1 ? int(axis_base) - 1 : 1)] {
    axis_major = axis_labelled(axis_factor, axis_power)
    eval sprintf('set %stics add ("%s" %.17g %d)', axis_name, axis_major ? axis_label(axis_factor, axis_power) : '', \
        axis_factor * axis_base**axis_power, !axis_major)
}
