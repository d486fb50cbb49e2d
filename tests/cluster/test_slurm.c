// The example job array on a real Slurm; see slurm.sh.
#include "support.h"

static void a_cancelled_task_is_resumed_and_merged(void **state)
{
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    test_skip("Slurm is tested in the ordinary build alone");
#endif
    const test_run run = test_shell("tests/cluster/slurm.sh \"$HARNESS\"");
    if (run.status == 77) {
        test_skip("Slurm %s", run.out);
    }
    assert_status(&run, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_cancelled_task_is_resumed_and_merged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
