// A run's folder while it is written: run.csv and samples.csv, which all cases share.
#ifndef DRIVER_FOLDER_H
#define DRIVER_FOLDER_H

#include "facts.h"
#include "records.h"

#define RESULTS_FORMAT_VERSION 1
#define FACTS_HEADING "key,value"
#define KEY_HEADING "case,backend,device,variant"
// Between the parameters and the metrics.
#define RESULT_HEADING                                                                             \
    "status,detail,time_s,time_q1_s,time_q3_s,samples,setup_s,rate,rate_unit,baseline,speedup"
// After the metrics.
#define LAST_HEADING "timed_as,batch_runs,single_s,flags"
#define KEY_COLUMNS 4
#define SAMPLES_HEADING KEY_HEADING ",point,sample,time_s"

typedef struct run_folder {
    hx_arena *arena;
    const char *path;
    const char *outputs; // the folder for --save, or NULL
    fact_list facts;
    record_file *facts_file;
    record_file *samples;
} run_folder;

// Makes and locks a folder, and returns its path. `wanted` must be empty or absent; NULL asks for a
// new folder in results/.
const char *folder_claim(hx_arena *arena, const char *wanted);
// Claims a folder, and starts its files.
run_folder folder_create(hx_arena *arena, const char *wanted, bool save);
// Goes on with the files of a locked folder, whose run.csv holds `facts`.
run_folder folder_reopen(hx_arena *arena, const char *path, bool save, const fact_list *facts);
// Keeps other runs out until the arena is freed or the process dies. Rejects a folder in use.
void folder_lock(hx_arena *arena, const char *path);
// Whether another process has locked it.
bool folder_in_use(hx_arena *arena, const char *path);
// Whether a run writes or wrote it.
bool folder_is_run(hx_arena *arena, const char *path);
// Adds a line to run.csv, unless the key is already there.
void folder_fact(run_folder *folder, const char *key, const char *value);
// The same for several, in one write.
void folder_add_facts(run_folder *folder, const fact_list *more);
// A finished run's run.csv, and the value of a key there, or "".
const hx_table *folder_facts(hx_arena *arena, const char *path);
const char *facts_value(const hx_table *facts, const char *key);
// Whether a row of a case's table was measured on a GPU.
bool facts_on_gpu(hx_arena *arena, const hx_table *facts, const hx_table *table, size_t row);
// Rejects a folder that is no run, or that a later release wrote.
void folder_check_version(hx_arena *arena, const char *path);
// Creates the folder and those above it, where they are absent.
void folder_make(hx_arena *arena, const char *path);

#endif
