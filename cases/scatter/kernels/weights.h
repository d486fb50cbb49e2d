// The small integer that stands for an item in the check of weights, for the host and the kernels.
#ifndef SCATTER_WEIGHTS_H
#define SCATTER_WEIGHTS_H

#define SCATTER_LARGEST_WEIGHT 7U

static inline unsigned int scatter_weight(const unsigned int index)
{
    const unsigned int mixed = (index ^ index >> 15) * 0x9e3779b1U;
    return 1U + (mixed ^ mixed >> 13) % SCATTER_LARGEST_WEIGHT;
}

#endif
