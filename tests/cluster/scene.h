// Scripts that run the program in a scratch folder, as a user's job would.
#ifndef TESTS_CLUSTER_SCENE_H
#define TESTS_CLUSTER_SCENE_H

#include "tests/driver/faults.h"

// Starts a new, empty folder for the scripts that follow.
void scene_begin(void);
// Runs a script there. It has the functions of scene.sh.
test_run scene_run(const char *script);
// The same, and fails unless the script has this exit status and says this on stderr.
test_run scene_expect(const char *script, int status, const char *said);
const char *scene_path(const char *name);
const hx_table *scene_table(const char *name);
// The cells of some columns, separated by commas: "a:1 b:2 ".
const char *scene_cells(const char *table, const char *columns);
// Fails unless a run of `faults` is complete, with the right speed-ups and just its rows' samples.
void assert_rows_agree(const char *actual);
// The same, and it must equal another run in all that does not depend on the clock.
void assert_same_rows(const char *expected, const char *actual);

#endif
