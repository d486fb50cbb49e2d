# Lists the variants of the rows of FROM that are wanted, in the order of their styles:
#
#     wanted(unused) = timed(0) && is('keys', 'zipf')
#     load 'variants.gp'
#
# Afterwards VARIANTS has their names, as words, and COUNT is how many there are. frame.gp learns
# from it how wide the key's entries are, and that added variants without a style were left out.

pick(unused) = wanted(0) ? strcol('variant') : ''
load 'distinct.gp'
VARIANTS = ''
do for [variants_name in WEARERS] {
    if (position(LIST, variants_name)) {
        VARIANTS = VARIANTS . ' ' . variants_name
        KEY_LENGTH = larger(KEY_LENGTH, strlen(legend(variants_name)))
    }
}
ANY_LEFT_OUT = ANY_LEFT_OUT || words(VARIANTS) < COUNT
COUNT = words(VARIANTS)
