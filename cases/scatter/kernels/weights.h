// The small integers that stand for the values in the probes, for the host and the kernels.
#ifndef SCATTER_WEIGHTS_H
#define SCATTER_WEIGHTS_H

#define SCATTER_LARGEST_WEIGHT 7U

static inline unsigned int scatter_weight(const unsigned int index)
{
    const unsigned int mixed = (index ^ index >> 15) * 0x9e3779b1U;
    return 1U + (mixed ^ mixed >> 13) % SCATTER_LARGEST_WEIGHT;
}

// Whether a value takes part, where a sum has room for only so many of its bin's items. In a fuller
// bin about half that many do, so that chance does not overfill it.
static inline int scatter_is_probed(const unsigned int index, const unsigned int bin_items,
                                    const unsigned int room)
{
    unsigned int mixed = (index ^ index >> 16) * 0x7feb352dU;
    mixed = (mixed ^ mixed >> 15) * 0x846ca68bU;
    return bin_items <= room || (unsigned long)mixed * bin_items < (unsigned long)room << 31;
}

#endif
