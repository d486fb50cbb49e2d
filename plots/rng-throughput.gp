# Throughput against draws a thread for each generator, with state set-up included.
# It shows the variant, range and size that have the most rows, and the guests at that range and size.
load 'rng.gp'

GENERATORS = 'philox xorwow curand-philox curand-xorwow curand-mrg32k3a'
# The styles that no mapping wears.
generator_style(generator) = int(word('12 9 8 6 10 11', place(GENERATORS, generator) + 1))
setting(unused) = sprintf('%s integers in %s, seeded by %s', strcol('n'), strcol('range'), strcol('seeding'))

ANY_BUILT_IN = !guest(word(MAPPINGS, 1))
pick(unused) = mapped(0) && !(ANY_BUILT_IN && guest(strcol('variant'))) ? strcol('variant') . ' ' . setting(0) : ''
load 'commonest.gp'
MAPPING = word(COMMONEST, 1)
SETTING = substr(COMMONEST, strlen(MAPPING) + 2, strlen(COMMONEST))
# A guest has one style, so it is shown on one generator.
at_setting(unused) = mapped(0) && setting(0) eq SETTING
pick(unused) = at_setting(0) && guest(strcol('variant')) ? strcol('generator') : ''
load 'commonest.gp'
shown(unused) = at_setting(0) && (guest(strcol('variant')) ? \
    is('generator', COMMONEST) && place(MAPPINGS, strcol('variant')) : is('variant', MAPPING))

curve(unused) = (guest(strcol('variant')) ? strcol('variant') . ' on ' : '') . strcol('generator')
pick(unused) = shown(0) ? curve(0) : ''
load 'distinct.gp'
rate(i) = shown(0) && curve(0) eq item(LIST, i) ? cell('rate') : NaN
line_style(name) = words(name) > 1 ? style(word(name, 1)) : generator_style(name)
do for [i = 1:COUNT] { KEY_LENGTH = larger(KEY_LENGTH, strlen(short_name(item(LIST, i)))) }

span(unused) = shown(0) ? hold(cell('draws_per_thread')) : 0
call 'log_axis.gp' 'x' 2
span(unused) = shown(0) ? hold(slow(cell('rate'))) + hold(fast(cell('rate'))) : 0
call 'log_axis.gp' 'y' 10

TITLE = 'Random integers, with state set-up included'
NOTE = (ANY_BUILT_IN ? MAPPING . ', ' : '') . SETTING . '. Medians and quartiles.'
KEY_ENTRIES = COUNT
KEY_COLUMNS = 2
load 'frame.gp'

set xlabel 'draws a thread'
set ylabel 'throughput (integers/s)'
plot for [i = 1:COUNT] CSV using 'draws_per_thread':(rate(i)) smooth unique \
        with linespoints linestyle line_style(item(LIST, i)) title short_name(item(LIST, i)), \
    for [i = 1:COUNT] CSV using 'draws_per_thread':(rate(i)):(slow(rate(i))):(fast(rate(i))) \
        with yerrorbars linestyle line_style(item(LIST, i))
