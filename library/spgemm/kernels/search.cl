// Binary search in ascending words.

// The first position from `low` up to `high` whose word is at least `wanted`, or else `high`.
static inline uint lower_bound(const __global uint *words, uint low, uint high, const uint wanted)
{
    while (low < high) {
        const uint middle = low + (high - low) / 2;
        if (words[middle] < wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// The last of `count` words that is at most `wanted`, which the first must be.
static inline uint last_at_most(LOCAL const uint *words, uint count, const uint wanted)
{
    uint found = 0;
    while (count > 1) {
        const uint step = count / 2;
        found += words[found + step] <= wanted ? step : 0u;
        count -= step;
    }
    return found;
}
