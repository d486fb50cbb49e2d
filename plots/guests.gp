# A part of style.gp. It gives a style to each guest: a timed variant that WEARERS does not name.
# Where they outnumber the styles, those are preferred that were timed most often, and then the
# fastest in geometric mean.
pick(unused) = !is('time_s', '') && guest(strcol('variant')) ? strcol('variant') : ''
load 'distinct.gp'
guests_room = STYLES - words(WEARERS)
array guests_score[COUNT]
do for [guests_i = 1:COUNT] { guests_score[guests_i] = 0 }
if (COUNT > guests_room) {
    GUEST_NOTE = sprintf('Of %d added variants, the %d fastest are drawn.', COUNT, guests_room)
    # A row counts for more than the logarithm of any rate.
    visit(unused) = (guests_i = position(LIST, pick(0)), guests_i && cell('rate') > 0 ? \
        (guests_score[guests_i] = guests_score[guests_i] + 1e6 + log(cell('rate'))) : 0)
    load 'each_row.gp'
}
do for [guests_i = 1:COUNT] {
    guests_ahead = sum [k = 1:COUNT] guests_score[k] > guests_score[guests_i] || \
        guests_score[k] == guests_score[guests_i] && k < guests_i
    if (guests_ahead < guests_room) { WEARERS = WEARERS . ' ' . item(LIST, guests_i) }
}
