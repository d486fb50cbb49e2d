// A user's kernel as one more way to build the lists.
#include "variants.h"

typedef struct builder {
    list_pool pool;
    hx_user *user;
} builder;

static void build(void *state)
{
    const builder *self = state;
    const list_pool *pool = &self->pool;
    HX_USER_LAUNCH(self->user, "list", hx_arg_buffer(pool->given.keys), hx_arg_buffer(pool->heads),
                   hx_arg_buffer(pool->next), hx_arg_u32(pool->nodes), hx_arg_u32(pool->lists));
}

static void pilot(void *state, const uint64_t items)
{
    builder *self = state;
    self->pool.nodes = (uint32_t)items;
    list_pool_clear(&self->pool);
    build(self);
}

static void run(hx_trial *trial, const void *prepared)
{
    builder self = {.user = hx_user_load(trial, "END=%#xu", LIST_END)};
    self.pool = list_pool_new(trial, list_given_keys(trial, prepared));
    self.pool.nodes = (uint32_t)hx_trial_afford(trial, self.pool.nodes, pilot, &self);
    const hx_work work = list_pool_work(&self.pool, build);
    list_measure(trial, 2, &work);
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
