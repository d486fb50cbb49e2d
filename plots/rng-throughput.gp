# Throughput against draws a thread for each generator, with state set-up included. It shows the
# variant, range and size that have the most rows, and there the added variants, on one generator.
load 'rng.gp'
if (SURVEY) { load 'nothing.gp' }
call 'select.gp' TIMED . ' max_error>=0 | ours = max 1 where ' . OURS . \
    '| usual = commonest variant n range seeding where ours!=1 or ' . OURS . '| there = max usual by n range seeding' . \
    '| where there=1 | theirs = commonest generator where ' . ADDED . '| where theirs=1 or usual=1 ' . OURS . '| sort -usual'
curve(unused) = (added(strcol('variant')) ? strcol('variant') . ' on ' : '') . strcol('generator')
pick(unused) = place(MAPPINGS, strcol('variant')) ? curve(0) : ''
load 'distinct.gp'

TITLE = 'Random integers, with state set-up included'
NOTE = (added(selected(1, 'variant')) ? '' : selected(1, 'variant') . ', ') . sprintf('%s integers in %s, seeded by %s', \
    selected(1, 'n'), selected(1, 'range'), selected(1, 'seeding')) . '. Medians and quartiles.'
set xlabel 'draws a thread'
set ylabel 'throughput (integers/s)'
across(i) = cell('draws_per_thread')
up(i) = curve(0) eq item(LIST, i) ? cell('rate') : NaN
curve_name(i) = short_name(item(LIST, i))
# The generators have the styles that no mapping wears.
curve_style(i) = words(item(LIST, i)) > 1 ? style(word(item(LIST, i), 1)) : \
    int(word('12 9 8 6 10 11', place('philox xorwow curand-philox curand-xorwow curand-mrg32k3a', item(LIST, i)) + 1))
do for [i = 1:COUNT] { KEY_LENGTH = larger(KEY_LENGTH, strlen(curve_name(i))) }
CURVES = COUNT; BASE = 2; JOINED = 1; BARS = 'y'; KEY_COLUMNS = 2
load 'curves.gp'
