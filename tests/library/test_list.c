// List building through the public header. The case's tests have the hard inputs.
#include "fixture.h"

#define NODES 10007U

typedef struct job {
    uint32_t lists;
    hk_memory keys;
    hk_memory heads;
    hk_memory next;
} job;

static job new_job(const uint32_t lists, const size_t offset)
{
    uint32_t *keys = hx_alloc(fixture_arena(), NODES, sizeof *keys);
    for (size_t i = 0; i < NODES; i++) {
        keys[i] = hx_random_below(1, i, lists);
    }
    return (job){lists, fixture_array(keys, NODES * sizeof *keys, offset),
                 fixture_array(NULL, lists * sizeof *keys, offset),
                 fixture_array(NULL, NODES * sizeof *keys, offset)};
}

static hk_status build(hk_handle *handle, void *state)
{
    const job *self = state;
    const hk_status status = hk_list_clear(handle, self->heads, self->lists);
    return status != HK_OK
               ? status
               : hk_list_build(handle, self->keys, NODES, self->heads, self->lists, self->next);
}

// Walks that end, stay in their lists and pass all the nodes have passed each once.
static void check(hk_handle *handle, void *state)
{
    (void)handle;
    const job *self = state;
    const uint32_t *heads = fixture_read(self->heads, self->lists * sizeof *heads);
    const uint32_t *next = fixture_read(self->next, NODES * sizeof *next);
    uint32_t passed = 0;
    for (uint32_t list = 0; list < self->lists; list++) {
        for (uint32_t node = heads[list]; node != HK_LIST_END; node = next[node], passed++) {
            assert_true(node < NODES && passed < NODES);
            assert_int_equal(hx_random_below(1, node, self->lists), list);
        }
    }
    assert_int_equal(passed, NODES);
}

static void one_handle_builds_few_lists_and_many(void **state)
{
    (void)state;
    static const uint32_t lists[] = {1, 70001, 301, 7};
    for (size_t i = 0; i < HX_COUNT(lists); i++) {
        job work = new_job(lists[i], i % 2 ? FIXTURE_UNALIGNED : FIXTURE_ALIGNED);
        assert_hk_ok(build(fixture_handle(), &work));
        check(NULL, &work);
    }
}

static void empty_and_wrong_calls(void **state)
{
    (void)state;
    hk_handle *handle = fixture_handle();
    const hk_memory none = {0};
    const job work = new_job(5, 0);
    assert_hk_ok(hk_list_clear(handle, none, 0));
    assert_hk_ok(hk_list_build(handle, none, 0, none, 0, none));
    assert_hk(hk_list_clear(handle, work.heads, 500), HK_INVALID, "`heads` needs");
    assert_hk(hk_list_build(handle, work.keys, NODES, none, 0, work.next), HK_INVALID, "no lists");
    assert_hk(hk_list_build(handle, work.keys, NODES, work.heads, 5, none), HK_INVALID,
              "`next` is NULL");
    assert_hk(hk_list_build(handle, work.keys, (size_t)1 << 31, work.heads, 5, work.next),
              HK_UNSUPPORTED, "over the limit");
}

static void validation_names_the_first_head_in_use(void **state)
{
    (void)state;
    const uint32_t heads[] = {HK_LIST_END, HK_LIST_END, 0, HK_LIST_END - 1};
    const hk_memory array = fixture_array(heads, sizeof heads, 4);
    assert_hk_ok(hk_validate_heads(fixture_handle(), (hk_memory){0}, 0));
    assert_hk_ok(hk_validate_heads(fixture_handle(), array, 2));
    assert_hk(hk_validate_heads(fixture_handle(), array, 4), HK_INVALID, "list 2");
    assert_hk_ok(hk_list_clear(fixture_handle(), array, 3));
    assert_hk(hk_validate_heads(fixture_handle(), array, 4), HK_INVALID, "list 3");
}

static void no_failed_allocation_leaks_or_lasts(void **state)
{
    (void)state;
    job work = new_job(9001, FIXTURE_UNALIGNED); // on a few cores, enough for the partition
    fixture_fail_each_allocation(build, check, &work);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_handle_builds_few_lists_and_many),
        cmocka_unit_test(empty_and_wrong_calls),
        cmocka_unit_test(validation_names_the_first_head_in_use),
        cmocka_unit_test(no_failed_allocation_leaks_or_lasts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
