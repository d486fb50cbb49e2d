// Each group chains its nodes in local memory, then splices each chain in with one global exchange.
//
// If the table has room, every list has `copies` slots of its own, which keep the lanes of a
// subgroup apart when lists are few. Otherwise `copies` is 0 and the table is a cache: the first
// list to come keeps a slot, as hot lists nearly always do, and the others go straight to the
// heads.
//
// A chain's back learns its link last. Most backs are among a group's first nodes, so the links of
// those are held in registers until then, which spares a scattered write for each chain.
//
// Where the heads are too many for the device's cache, only those of the first `window` lists are
// touched. The other nodes wait for list_push_waiting, which takes a window at a time.
// Example defines: GROUP=64 DECLARED_BYTES=0

#include "layout.h"
#include "memory.cl"
#include "runs.cl"

// Plus the list, in place of a waiting node's link. It is above every node's index.
#define WAITING 0x80000000u
// Plus the slot, in place of a held back's link.
#define BACK_OF 0xc0000000u
#define HELD_QUADS 4u
#define SPLICES 4u // that a work item has under way

typedef struct table {
    LOCAL uint *front; // of each slot's chain, or END
    LOCAL uint *back;  // or END if it is held
    LOCAL uint *owner; // in a cache: the slot's list, or END
    uint slots;
    uint copies; // a power of two, or 0
    bool held;   // the links of the nodes that are now pushed
} table;

// END if the list has no slot. A list's first node only claims the slot, so that lists seen once
// cost no splice.
static inline uint find_slot(const table chains, const uint list)
{
    if (chains.copies > 0) {
        return list * chains.copies + ((uint)get_local_id(0) & (chains.copies - 1));
    }
    const uint slot = mul_hi(list * 0x9e3779b1u, chains.slots);
#ifdef HX_PTX
    const uint owner = ((volatile LOCAL uint *)chains.owner)[slot];
    if (owner == END) {
        atomic_cmpxchg(chains.owner + slot, END, list);
    }
#else
    const uint owner = atomic_cmpxchg(chains.owner + slot, END, list);
#endif
    return owner == list ? slot : END;
}

// Pushes nodes that are already linked from `front` to `back`. Returns the link of `back`.
static inline uint push(const table chains, __global uint *heads, const uint window,
                        const uint list, const uint front, const uint back)
{
    const uint slot = find_slot(chains, list);
    if (slot == END) {
        return list >= window && front == back ? WAITING + list : atomic_xchg(heads + list, front);
    }
    const uint link = atomic_xchg(chains.front + slot, front);
    if (link == END) {
        chains.back[slot] = chains.held ? END : back;
    }
    return link == END && chains.held ? BACK_OF + slot : link;
}

// Four nodes from `node` on. Neighbours in the same list are linked without an atomic.
static inline uint4 push_four(const table chains, __global uint *heads, uint window,
                              const uint4 lists, const uint node)
{
    // Ordered keys hit the cache anyway, and gain nothing by waiting.
    window = lists.w - lists.x < NEARBY_LISTS ? END : window;
    const uint front_y = lists.y == lists.x ? node : node + 1;
    const uint front_z = lists.z == lists.y ? front_y : node + 2;
    const uint front_w = lists.w == lists.z ? front_z : node + 3;
    uint4 links = make_uint4(node + 1, node + 2, node + 3, END);
    if (lists.x != lists.y) {
        links.x = push(chains, heads, window, lists.x, node, node);
    }
    if (lists.y != lists.z) {
        links.y = push(chains, heads, window, lists.y, front_y, node + 1);
    }
    if (lists.z != lists.w) {
        links.z = push(chains, heads, window, lists.z, front_z, node + 2);
    }
    links.w = push(chains, heads, window, lists.w, front_w, node + 3);
    return links;
}

static inline uint4 load_quad(__global const uint *keys, const uint quads, const uint quad)
{
    return quad < quads ? load_streaming((__global const uint4 *)keys + quad)
                        : make_uint4(0, 0, 0, 0);
}

static inline bool is_back(const uint link)
{
    return link - BACK_OF < END - BACK_OF;
}

static inline bool has_back(const uint4 links)
{
    return is_back(links.x) || is_back(links.y) || is_back(links.z) || is_back(links.w);
}

// `held` comes with the keys of the first quads and leaves with their links; those without a back
// are stored. The next keys are loaded before the present ones are used, to keep memory busy.
static inline void push_quads(const table given, __global const uint *restrict keys,
                              __global uint *heads, __global uint *next, const uint count,
                              const uint window, uint4 held[HELD_QUADS])
{
    table chains = given;
    const uint quads = count / 4;
    const uint stride = (uint)get_global_size(0);
    const uint id = (uint)get_global_id(0);
    uint4 ahead = load_quad(keys, quads, id + HELD_QUADS * stride);
    chains.held = true;
    UNROLLED
    for (uint i = 0; i < HELD_QUADS; i++) {
        if (id + i * stride < quads) {
            held[i] = push_four(chains, heads, window, held[i], 4 * (id + i * stride));
            if (!has_back(held[i])) {
                store_streaming((__global uint4 *)next + id + i * stride, held[i]);
            }
        }
    }
    chains.held = false;
    for (uint quad = id + HELD_QUADS * stride; quad < quads; quad += stride) {
        const uint4 lists = ahead;
        ahead = load_quad(keys, quads, quad + stride);
        store_streaming((__global uint4 *)next + quad,
                        push_four(chains, heads, window, lists, 4 * quad));
    }
    const uint leftover = 4 * quads + id;
    if (leftover < count) {
        next[leftover] = push(chains, heads, END, keys[leftover], leftover, leftover);
    }
}

#ifdef HX_SUBGROUPS
// For keys in order, which need no table. A subgroup takes four rows of consecutive nodes, so a run
// costs one exchange, and those of a row fall in the same cache lines.
static inline void push_rows(const subgroup sg, __global const uint *restrict keys,
                             __global uint *heads, __global uint *next, const uint count)
{
    const uint lane = subgroup_lane();
    const uint stride = 4 * (uint)get_global_size(0);
    uint ahead[4];
    uint first = 4 * ((uint)get_global_id(0) - lane);
#pragma unroll
    for (uint row = 0; row < 4; row++) {
        const uint node = first + row * SUBGROUP_SIZE + lane;
        ahead[row] = node < count ? keys[node] : END;
    }
    for (; first < count; first += stride) {
        uint links[4];
#pragma unroll
        for (uint row = 0; row < 4; row++) {
            const uint node = first + row * SUBGROUP_SIZE + lane;
            const uint list = ahead[row];
            ahead[row] = node + stride < count ? keys[node + stride] : END;
            const run own = run_of(sg, list, node);
            links[row] =
                own.ends_here && node < count ? atomic_xchg(heads + list, own.front) : node + 1;
        }
#pragma unroll
        for (uint row = 0; row < 4; row++) {
            const uint node = first + row * SUBGROUP_SIZE + lane;
            if (node < count) {
                next[node] = links[row];
            }
        }
    }
}
#endif

// Gives the back of a slot's chain its link. A held one finds it where the front was.
static inline void close_chain(const table chains, __global uint *next, const uint slot,
                               const uint link)
{
    const uint back = chains.back[slot];
    chains.front[slot] = link;
    if (back != END) {
        next[back] = link;
    }
}

typedef struct joined {
    uint front; // or END
    uint last_slot;
} joined;

// Joins the chains of `count` slots, which hold one list.
static inline joined join_chains(const table chains, __global uint *next, const uint first_slot,
                                 const uint count)
{
    joined all = {END, first_slot};
    for (uint slot = first_slot; slot < first_slot + count; slot++) {
        const uint front = chains.front[slot];
        if (front != END && all.front != END) {
            close_chain(chains, next, slot, all.front);
        }
        all.last_slot = all.front == END ? slot : all.last_slot;
        all.front = front == END ? all.front : front;
    }
    return all;
}

// The groups start at different lists, so that they do not queue for the same heads.
static inline void splice(const table chains, __global uint *heads, __global uint *next)
{
    const uint copies = max(chains.copies, 1u);
    const uint lists = chains.slots >> lowest_bit(copies);
    const uint start =
        (uint)get_group_id(0) * (lists / LIST_LINE) / (uint)get_num_groups(0) * LIST_LINE;
    for (uint first = (uint)get_local_id(0); first < lists; first += SPLICES * GROUP) {
        uint links[SPLICES];
        uint slots[SPLICES];
        UNROLLED
        for (uint i = 0; i < SPLICES; i++) {
            slots[i] = END;
            if (first + i * GROUP < lists) {
                const uint turned = start + first + i * GROUP;
                const uint at = min(turned, turned - lists);
                const joined all = join_chains(chains, next, at * copies, copies);
                if (all.front != END) {
                    slots[i] = all.last_slot;
                    links[i] =
                        atomic_xchg(heads + (chains.copies ? at : chains.owner[at]), all.front);
                }
            }
        }
        UNROLLED
        for (uint i = 0; i < SPLICES; i++) {
            if (slots[i] != END) {
                close_chain(chains, next, slots[i], links[i]);
            }
        }
    }
}

static inline uint final_link(const table chains, const uint link)
{
    return is_back(link) ? chains.front[link - BACK_OF] : link;
}

static inline void store_held(const table chains, __global uint *next, const uint4 held[HELD_QUADS])
{
    UNROLLED
    for (uint i = 0; i < HELD_QUADS; i++) {
        const uint quad = (uint)get_global_id(0) + i * (uint)get_global_size(0);
        if (has_back(held[i])) {
            store_streaming((__global uint4 *)next + quad,
                            make_uint4(final_link(chains, held[i].x), final_link(chains, held[i].y),
                                       final_link(chains, held[i].z),
                                       final_link(chains, held[i].w)));
        }
    }
}

// Local memory has two words a slot, or three for a cache. There is a `verdict` if `sampled`.
__kernel GROUP_SIZE_IS(GROUP) void list_aggregated(__global const uint *restrict keys,
                                                   __global uint *heads, __global uint *next,
                                                   uint count, uint slots, const uint copies,
                                                   uint window, const uint sampled,
                                                   __global const uint *verdict, WORDS_PARAMETER)
{
    WORDS_DECLARE(words, DECLARED_BYTES);
    follow_earlier();
    const uint found = sampled ? *verdict : LIST_SKEWED;
#ifdef HX_SUBGROUPS
    SUBGROUP_DECLARE(sg, GROUP);
    if (found == LIST_ORDERED) {
        push_rows(sg, keys, heads, next, count);
        return;
    }
#endif
    window = found == LIST_ORDERED ? END : window;
    if (found == LIST_SPREAD) { // PoCL miscompiles a return before the barriers
        count = 0;
        slots = 0;
    }
    const table chains = {words, words + slots, words + slots + slots, slots, copies, false};
    uint4 held[HELD_QUADS];
    UNROLLED
    for (uint i = 0; i < HELD_QUADS; i++) {
        held[i] = load_quad(keys, count / 4, (uint)get_global_id(0) + i * (uint)get_global_size(0));
    }
    const uint local_id = (uint)get_local_id(0);
    for (uint slot = local_id; slot < slots; slot += GROUP) {
        chains.front[slot] = END;
        if (copies == 0) {
            chains.owner[slot] = END;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    push_quads(chains, keys, heads, next, count, window, held);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    splice(chains, heads, next);
    barrier(CLK_LOCAL_MEM_FENCE);
    store_held(chains, next, held);
}

static inline uint push_if_waiting(__global uint *heads, const uint first_list, const uint window,
                                   const uint link, const uint node)
{
    const uint list = link - WAITING;
    return list - first_list < window ? atomic_xchg(heads + list, node) : link;
}

// Pushes the nodes that wait for one of the `window` lists from `first_list` on.
__kernel void list_push_waiting(__global uint *heads, __global uint4 *next, const uint quads,
                                const uint first_list, const uint window, const uint sampled,
                                __global const uint *verdict)
{
    follow_earlier();
    if (sampled && *verdict != LIST_SKEWED) {
        return;
    }
    for (uint quad = (uint)get_global_id(0); quad < quads; quad += (uint)get_global_size(0)) {
        const uint4 old = load_streaming(next + quad);
        uint4 links;
        links.x = push_if_waiting(heads, first_list, window, old.x, 4 * quad);
        links.y = push_if_waiting(heads, first_list, window, old.y, 4 * quad + 1);
        links.z = push_if_waiting(heads, first_list, window, old.z, 4 * quad + 2);
        links.w = push_if_waiting(heads, first_list, window, old.w, 4 * quad + 3);
        if (links.x != old.x || links.y != old.y || links.z != old.z || links.w != old.w) {
            store_streaming(next + quad, links);
        }
    }
}
