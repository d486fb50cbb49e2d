// Shares ranges of B equally among a team, however long each one is.
//
// Each work item stages one range, usually the row of B that an entry of A names. The ranges are
// laid end to end, each subgroup takes an equal stretch, and its lanes take consecutive elements.

// Loads that each work item has in flight.
#if defined(SUBGROUP_TEAM)
#define BATCH 2
#elif defined(HX_SUBGROUPS)
#define BATCH 4
#else
#define BATCH 1
#endif

typedef struct walk {
    uint at;    // the subgroup's next element
    uint stop;  // the end of its stretch
    uint range; // the range that this lane, or in a subgroup team the first lane, has reached
    uint end;   // the end of that range, or in a subgroup team of the range that this lane staged
    uint shift;
    uint total; // elements in all the ranges
} walk;

static inline bool walk_continues(const walk *w)
{
    return w->at < w->stop;
}

#ifdef SUBGROUP_TEAM

static inline walk walk_begin(const team us, const range mine, const REAL factor,
                              const bool weighted)
{
    const uint length = mine.end - mine.begin;
    uint total;
    const uint before = team_scan(us, length, &total);
    walk w = {0, total, 0, 0, 0, total};
    const uint place = popcount(subgroup_ballot(us.sg, length != 0) & subgroup_lanes_before());
    if (length != 0) {
        w.end = before + length;
        us.shifts[place] = mine.begin - before;
        if (weighted) {
            us.factors[place] = factor;
        }
    }
    team_sync(us);
    return w;
}

// The lanes pool a mask of where ranges end, so that none has to search.
static inline uint walk_next(const team us, walk *w, uint *owner)
{
    const uint at = w->at + subgroup_lane();
    const uint last = w->end - 1 - w->at;
    const uint lasts = subgroup_or(us.sg, last < SUBGROUP_SIZE ? 1U << last : 0U);
    *owner = w->range + popcount(lasts & subgroup_lanes_before());
    w->range += popcount(lasts);
    w->at += SUBGROUP_SIZE;
    return at < w->stop ? at + us.shifts[*owner] : NONE;
}

#else

static inline walk walk_begin(const team us, const range mine, const REAL factor,
                              const bool weighted)
{
    const uint length = mine.end - mine.begin;
    uint total;
    const uint before = team_scan(us, length, &total);
    us.ends[team_rank()] = before + length;
    us.shifts[team_rank()] = mine.begin - before;
    if (subgroup_lane() == SUBGROUP_SIZE - 1) {
        us.subgroup_ends[subgroup_index()] = before + length;
    }
    if (weighted) {
        us.factors[team_rank()] = factor;
    }
    team_sync(us);

    const uint stretch = (total + TEAM - 1) / TEAM * SUBGROUP_SIZE;
    walk w = {subgroup_index() * stretch, 0, 0, 0, 0, total};
    w.stop = min(total, w.at + stretch);
    if (walk_continues(&w)) {
#ifdef HX_SUBGROUPS
        // Two votes search all the ranges: first those of each subgroup, then within one.
        const uint lane = subgroup_lane();
        const bool past = lane < TEAM / SUBGROUP_SIZE && us.subgroup_ends[lane] <= w.at;
        w.range = popcount(subgroup_ballot(us.sg, past)) * SUBGROUP_SIZE;
        w.range += popcount(subgroup_ballot(us.sg, us.ends[w.range + lane] <= w.at));
#else
        w.range = count_through(us.ends, TEAM, w.at);
#endif
        w.end = us.ends[w.range];
        w.shift = us.shifts[w.range];
    }
    return w;
}

static inline uint walk_next(const team us, walk *w, uint *owner)
{
    const uint at = w->at + subgroup_lane();
    w->at += SUBGROUP_SIZE;
    if (at < w->stop && at >= w->end) {
        do {
            w->end = us.ends[++w->range];
        } while (at >= w->end);
        w->shift = us.shifts[w->range];
    }
    *owner = w->range;
    return at < w->stop ? at + w->shift : NONE;
}

#endif

// The row of B that an entry of A names; empty past the end of the row of A.
static inline range named_row(const operands in, const uint entry)
{
    const range none = {0, 0};
    return entry < in.end ? row_range(in.b_starts, in.a_columns[entry]) : none;
}

static inline REAL factor_of(const operands in, const uint entry)
{
    return entry < in.end ? in.a_values[entry] : (REAL)0;
}

// The next entries of B. A column is NONE past the end.
typedef struct batch {
    uint columns[BATCH];
    uint owners[BATCH];
    REAL values[BATCH];
} batch;

static inline void walk_batch(const team us, const operands in, walk *w, const bool weighted,
                              batch *next)
{
#if defined(HX_SUBGROUPS) && !defined(SUBGROUP_TEAM)
    // Inside a long range there is nothing to look up.
    const uint first = w->at + subgroup_lane();
    if (!subgroup_any(us.sg, first + (BATCH - 1) * SUBGROUP_SIZE >= min(w->end, w->stop))) {
#pragma unroll
        for (uint i = 0; i < BATCH; i++) {
            next->owners[i] = w->range;
            next->columns[i] = (in.b_columns + (first + w->shift))[i * SUBGROUP_SIZE];
            next->values[i] =
                weighted ? (in.b_values + (first + w->shift))[i * SUBGROUP_SIZE] : (REAL)0;
        }
        w->at += BATCH * SUBGROUP_SIZE;
        return;
    }
#endif
#pragma unroll
    for (uint i = 0; i < BATCH; i++) {
        const uint at = walk_next(us, w, next->owners + i);
        next->columns[i] = at != NONE ? in.b_columns[at] : NONE;
        next->values[i] = at != NONE && weighted ? in.b_values[at] : (REAL)0;
    }
}

static inline REAL batch_product(const team us, const batch *next, const uint i)
{
    return us.factors[next->owners[i]] * next->values[i];
}
