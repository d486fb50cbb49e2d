// One thread's draws, four to a 16-byte store, whichever words are rejected.
//
// The including file defines the types `stream` and `mapper`, and stream_next4(stream, words),
// mapper_value(mapper, word), mapper_rejects(mapper, word) and mapper_ever_rejects(mapper).

// Regroups values into fours, once a word has been dropped or rejected. Values shift through
// registers, since an index known only at run time would put them in memory.
typedef struct backlog {
    uint4 latest; // the last four values, the newest in w
    uint4 ready;  // what `latest` was when `count` reached 4
    uint count;   // values not yet handed out
} backlog;

// Without a branch, on which the lanes of a warp would disagree at almost every word.
static inline uint4 choose(const bool first, const uint4 a, const uint4 b)
{
    return make_uint4(first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z, first ? a.w : b.w);
}

static inline void backlog_offer(backlog *queue, const mapper by, const uint words[4],
                                 const uint dropped)
{
#pragma unroll
    for (uint i = 0; i < 4; i++) {
        const uint value = mapper_value(by, words[i]);
        const bool kept = i >= dropped && !mapper_rejects(by, words[i]);
        const uint4 old = queue->latest;
        queue->latest = choose(kept, make_uint4(old.y, old.z, old.w, value), old);
        queue->ready = choose(queue->count < 4, queue->latest, queue->ready);
        queue->count += kept ? 1 : 0;
    }
}

static inline uint4 draw4(stream *source, backlog *queue, const mapper by)
{
    uint words[4];
    stream_next4(source, words);
    bool irregular = queue->count != 0;
#pragma unroll
    for (uint i = 0; i < 4; i++) {
        irregular |= mapper_rejects(by, words[i]);
    }
    if (!irregular) {
        return make_uint4(mapper_value(by, words[0]), mapper_value(by, words[1]),
                          mapper_value(by, words[2]), mapper_value(by, words[3]));
    }
    backlog_offer(queue, by, words, 0);
    while (mapper_ever_rejects(by) && queue->count < 4) {
        stream_next4(source, words);
        backlog_offer(queue, by, words, 0);
    }
    queue->count -= 4;
    return queue->ready;
}

// Each of the `threads` makes `draws`, and the first `longer` one more. This one drops `dropped`
// words.
static inline __attribute__((always_inline)) void draw_all(__global uint *out, const uint threads,
                                                           const uint draws, const uint longer,
                                                           const uint thread, stream *source,
                                                           const uint dropped, const mapper by)
{
    backlog queue = {make_uint4(0, 0, 0, 0), make_uint4(0, 0, 0, 0), 0};
    if (dropped != 0) {
        uint words[4];
        stream_next4(source, words);
        backlog_offer(&queue, by, words, dropped);
    }

    const uint rounds = draws / 4;
    __global uint4 *wide = (__global uint4 *)out + thread;
    for (uint i = 0; i < rounds; i++, wide += threads) {
        *wide = draw4(source, &queue, by);
    }

    const uint rest = draws % 4 + (thread < longer ? 1 : 0);
    if (rest != 0) {
        uint4 last = draw4(source, &queue, by);
        __global uint *narrow = out + (ulong)rounds * 4 * threads + thread;
        for (uint i = 0; i < rest; i++, narrow += threads) {
            *narrow = last.x;
            last = make_uint4(last.y, last.z, last.w, 0);
        }
    }
}
