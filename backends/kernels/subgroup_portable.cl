// Subgroup operations for any OpenCL device: pieces join their results through local memory.

#include "piece.cl"

typedef __local uint *subgroup;

#define SUBGROUP_DECLARE(sg, group_size)                                                           \
    __local uint sg##_words[group_size];                                                           \
    const subgroup HX_KEPT sg = sg##_words
// Ubuntu's PoCL 5 aborts on a local array that nothing uses, as where subgroups only synchronise.
#ifdef HX_NO_IDLE_LOCALS
#define HX_KEPT volatile
#else
#define HX_KEPT
#endif

static inline void subgroup_sync(const subgroup sg)
{
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Returns the 32 words of this subgroup. The first barrier waits for readers of the previous ones.
static inline __local const uint *subgroup_publish(const subgroup sg, const uint value)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    sg[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    return sg + (size_t)subgroup_index() * SUBGROUP_SIZE;
}

static inline uint subgroup_shuffle(const subgroup sg, const uint value, const uint lane)
{
    return subgroup_publish(sg, value)[lane % SUBGROUP_SIZE];
}

static inline uint subgroup_ballot(const subgroup sg, const bool condition)
{
    __local const uint *words = subgroup_publish(sg, hx_piece_ballot(condition));
    uint mask = 0;
    for (uint i = 0; i < SUBGROUP_SIZE; i += HX_PIECE) {
        mask |= words[i] << i;
    }
    return mask;
}

static inline uint subgroup_match(const subgroup sg, const uint value)
{
    __local const uint *words = subgroup_publish(sg, value);
    uint mask = 0;
    for (uint i = 0; i < SUBGROUP_SIZE; i++) {
        mask |= (uint)(words[i] == value) << i;
    }
    return mask;
}

// Adds up the last words of the pieces that end before `lane`.
static inline uint subgroup_pieces_before(__local const uint *words, const uint lane)
{
    uint sum = 0;
    for (uint i = HX_PIECE - 1; i < SUBGROUP_SIZE; i += HX_PIECE) {
        sum += i < lane ? words[i] : 0u;
    }
    return sum;
}

static inline uint subgroup_scan(const subgroup sg, const uint value)
{
    const uint in_piece = hx_piece_scan(value);
    return in_piece + subgroup_pieces_before(subgroup_publish(sg, in_piece), subgroup_lane());
}

static inline uint subgroup_sum(const subgroup sg, const uint value)
{
    return subgroup_pieces_before(subgroup_publish(sg, hx_piece_sum(value)), SUBGROUP_SIZE);
}

static inline uint subgroup_max(const subgroup sg, const uint value)
{
    __local const uint *words = subgroup_publish(sg, hx_piece_max(value));
    uint largest = 0;
    for (uint i = 0; i < SUBGROUP_SIZE; i += HX_PIECE) {
        largest = max(largest, words[i]);
    }
    return largest;
}

static inline uint subgroup_min(const subgroup sg, const uint value)
{
    return ~subgroup_max(sg, ~value);
}

static inline uint subgroup_or(const subgroup sg, const uint value)
{
    __local const uint *words = subgroup_publish(sg, hx_piece_or(value));
    uint bits = 0;
    for (uint i = 0; i < SUBGROUP_SIZE; i += HX_PIECE) {
        bits |= words[i];
    }
    return bits;
}
