// A wait for every group of a launch whose groups run together, in two steps. Only work item 0
// acts, so a barrier belongs before `arrive` and after `await_others`.
#ifndef SCATTER_MEETING_CL
#define SCATTER_MEETING_CL

// Together the groups add 2^31 to the word, so it is ready for the next time.
typedef struct meeting {
    __global uint *word; // null where there is nothing to wait for
    uint before;
} meeting;

#ifdef HX_CUDA

static inline void arrive(meeting *at)
{
    if (get_local_id(0) == 0) {
        const uint share = get_group_id(0) == 0 ? 0x80000001u - get_num_groups(0) : 1u;
        __asm__ volatile("atom.add.release.gpu.u32 %0, [%1], %2;"
                         : "=r"(at->before)
                         : "l"(at->word), "r"(share)
                         : "memory");
    }
}

static inline bool all_arrived(const meeting *at)
{
    uint now;
    __asm__ volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(now) : "l"(at->word) : "memory");
    return (now ^ at->before) >> 31;
}

static inline void await_others(const meeting *at)
{
    while (at->word && get_local_id(0) == 0 && !all_arrived(at)) {
        __nanosleep(200); // or the reads would hold up the others' atomics
    }
}

static inline void meet(meeting *at)
{
    barrier(CLK_GLOBAL_MEM_FENCE);
    arrive(at);
    await_others(at);
    barrier(CLK_GLOBAL_MEM_FENCE);
}

#else
#define await_others(at) ((void)(at))
#endif

#endif
