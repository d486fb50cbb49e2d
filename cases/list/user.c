// A user's kernel as one more way to build the lists.
#include "variants.h"

typedef struct builder {
    list_pool pool;
    hx_user *user;
    hx_buffer *keys;
} builder;

static void build(void *state)
{
    const builder *self = state;
    const list_pool *pool = &self->pool;
    HX_USER_LAUNCH(self->user, "list", hx_arg_buffer(self->keys), hx_arg_buffer(pool->heads),
                   hx_arg_buffer(pool->next), hx_arg_u32(pool->nodes), hx_arg_u32(pool->lists));
}

static void pilot(void *state, const uint64_t items)
{
    builder *self = state;
    self->pool.nodes = (uint32_t)items;
    list_pool_clear(&self->pool);
    build(self);
}

static void check_fewer(void *state)
{
    const list_pool *pool = state;
    hx_user_expect_unwritten("next", pool->next, pool->nodes, sizeof(uint32_t));
    list_pool_check(state);
}

static void run(hx_trial *trial, const void *prepared)
{
    const list_input *input = prepared;
    builder self = {.user = hx_user_load(trial, "END=%#xu", LIST_END)};
    self.pool = list_pool_new(trial, input, input->keys);
    self.keys = list_upload(hx_trial_device(trial), input->keys, input->nodes);
    self.pool.nodes = (uint32_t)hx_trial_afford(trial, input->nodes, pilot, &self);
    hx_work work = {.state = &self,
                    .reset = list_pool_clear,
                    .run = build,
                    .check = list_pool_check,
                    .items = self.pool.nodes};
    list_measure(trial, 2, &work);
    if (hx_user_needs_recheck(self.pool.nodes)) {
        self.pool.nodes--;
        work.check = check_fewer;
        hx_user_recheck(trial, &work, "n = %u", self.pool.nodes);
    }
}

static const hx_entry entries[] = {
    {.name = "list",
     .summary = "Links each node i below n into list keys[i], in any order: heads[l] is list l's "
                "first node, and next[i] the one after i. The heads start as END.",
     .parameters = "global const uint *keys, global uint *heads, global uint *next, uint n, "
                   "uint lists",
     .items = "n"},
    {0},
};

static const hx_macro macros[] = {{"END", "0xffffffff, the link that ends a list"}, {0}};

extern const hx_case list_case;

const hx_contract list_contract = {&list_case, entries, macros, "aggregated", run};
