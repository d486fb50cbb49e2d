// What the variants share: a pool of nodes with a head for each list, and its measurement.
#include "check.h"
#include "uses.h"

list_given list_given_keys(hx_trial *trial, const list_problem *problem)
{
    const list_input *input = problem->timed;
    return (list_given){problem, input,
                        .keys =
                            list_upload(hx_trial_device(trial), "keys", input->keys, input->nodes)};
}

list_given list_given_members(hx_trial *trial, const list_problem *problem)
{
    const list_input *input = problem->timed;
    hx_trial_note(trial, "members known beforehand");
    return (list_given){problem, input,
                        .offsets = list_upload(hx_trial_device(trial), "offsets", input->offsets,
                                               (size_t)input->lists + 1)};
}

list_pool list_pool_new(hx_trial *trial, const list_given given)
{
    hx_device *device = hx_trial_device(trial);
    const list_input *input = given.input;
    return (list_pool){
        .given = given,
        .arena = hx_trial_arena(trial),
        .nodes = input->nodes,
        .lists = input->lists,
        .heads = hx_buffer_output(device, input->lists * sizeof(uint32_t)),
        .next = hx_buffer_output(device, input->nodes * sizeof(uint32_t)),
    };
}

void list_pool_clear(void *pool)
{
    const list_pool *self = pool;
    hx_buffer_fill(self->heads, 0, LIST_END, hx_buffer_bytes(self->heads));
}

void list_pool_check_keys(const list_pool *pool, const uint32_t *keys)
{
    list_check(pool->arena, &(list_links){
                                .what = "links",
                                .nodes = pool->nodes,
                                .lists = pool->lists,
                                .heads = hx_buffer_fetch(pool->heads),
                                .next = list_fetch(pool->arena, pool->next, pool->nodes),
                                .keys = keys,
                            });
}

void list_pool_check(void *pool)
{
    const list_given *given = pool;
    list_pool_check_keys(pool, given->keys ? given->input->keys : given->input->grouped);
}

hx_work list_pool_work(list_pool *pool, void (*build)(void *pool))
{
    return (hx_work){pool, list_pool_clear, build, list_pool_check, .items = pool->nodes};
}

static void give(list_given *given, const list_input *input)
{
    hx_buffer *const buffers[] = {given->keys, given->offsets, given->grouped};
    const uint32_t *const words[] = {input->keys, input->offsets, input->grouped};
    for (size_t i = 0; i < HX_COUNT(buffers); i++) {
        if (buffers[i]) {
            hx_buffer_write(buffers[i], 0, words[i], hx_buffer_bytes(buffers[i]));
        }
    }
    given->input = input;
}

static void reset_nothing(void *state)
{
    (void)state;
}

// Most builds need a reset, and cannot be timed in batches. So none is, to keep them comparable.
void list_measure(hx_trial *trial, const uint32_t words_a_node, const hx_work *work)
{
    hx_work singly = *work;
    singly.reset = work->reset ? work->reset : reset_nothing;
    const double bytes = work->items * words_a_node * sizeof(uint32_t);
    const double seconds = hx_trial_measure(trial, &singly);
    hx_trial_metric(trial, "bandwidth_share", bytes / seconds / hx_trial_copy_bandwidth(trial));

    list_given *given = work->state;
    give(given, given->problem->mirrored);
    hx_trial_check(trial, work, "with other keys in the same buffer");
    give(given, given->problem->moved);
    hx_trial_check(trial, work, "after one key changed");
    if (list_uses_wanted(trial)) {
        give(given, given->problem->timed);
        hx_trial_repeat(trial, work);
    }
}

const uint32_t *list_fetch(hx_arena *arena, hx_buffer *buffer, const size_t count)
{
    if (count * sizeof(uint32_t) == hx_buffer_bytes(buffer)) {
        return hx_buffer_fetch(buffer);
    }
    uint32_t *words = hx_alloc(arena, count, sizeof *words);
    hx_buffer_read(buffer, 0, words, count * sizeof *words);
    return words;
}

void list_time_use(hx_trial *trial, const char *metric, const hx_work *work)
{
    const hx_quartiles seconds = hx_trial_time_quartiles(trial, work);
    const double rate = work->items / seconds.median;
    hx_trial_metric(trial, metric, rate);
    HX_SERIES(trial, "rates", {.text = metric}, {.number = rate},
              {.number = work->items / seconds.q3}, {.number = work->items / seconds.q1});
}
