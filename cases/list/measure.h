// The buffers that the variants read and build into, and their measurement.
#ifndef LIST_MEASURE_H
#define LIST_MEASURE_H

#include "problem.h"

#define LIST_GROUP_SIZE 256U

// A variant's input on the device. It is the first member of the variant's state.
typedef struct list_given {
    const list_problem *problem;
    const list_input *input; // the one of the problem's that the buffers hold now
    hx_buffer *keys;         // NULL where the members are known beforehand
    hx_buffer *offsets;      // only there
    hx_buffer *grouped;      // optional
} list_given;

list_given list_given_keys(hx_trial *trial, const list_problem *problem);
list_given list_given_members(hx_trial *trial, const list_problem *problem);

// The first member of most variants' state, so that list_pool_clear and list_pool_check take
// either.
typedef struct list_pool {
    list_given given;
    hx_arena *arena;
    uint32_t nodes; // in use: fewer than the point's after hx_trial_afford
    uint32_t lists;
    hx_buffer *heads;
    hx_buffer *next;
} list_pool;

list_pool list_pool_new(hx_trial *trial, list_given given);
// Empties every list.
void list_pool_clear(void *pool);
// Walks the lists on the host.
void list_pool_check(void *pool);
// The same where node i belongs in list keys[i].
void list_pool_check_keys(const list_pool *pool, const uint32_t *keys);
// Clears, builds and checks.
hx_work list_pool_work(list_pool *pool, void (*build)(void *pool));

// Measures a build that must read and write at least `words_a_node` of 4 bytes, and checks it on
// the problem's other inputs. Where its uses are timed, it then builds the timed one again.
void list_measure(hx_trial *trial, uint32_t words_a_node, const hx_work *work);

static inline bool list_uses_wanted(const hx_trial *trial)
{
    return hx_point_is(hx_trial_point(trial), "study", "all");
}

// The first `count` words of a buffer, on the host.
const uint32_t *list_fetch(hx_arena *arena, hx_buffer *buffer, size_t count);

static inline hx_buffer *list_upload(hx_device *device, const char *name, const uint32_t *words,
                                     const size_t count)
{
    return hx_buffer_input(device, name, words, count * sizeof *words);
}

static inline hx_shape list_cover(const uint64_t items)
{
    return hx_shape_cover(items, LIST_GROUP_SIZE);
}

static inline uint32_t list_min(const uint32_t a, const uint32_t b)
{
    return a < b ? a : b;
}

static inline uint32_t list_max(const uint32_t a, const uint32_t b)
{
    return a > b ? a : b;
}

// Prints the findings below the summary.
void list_remark(const hx_table *rows);

#endif
