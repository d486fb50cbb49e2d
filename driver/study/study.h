// Study files, as the rest of the driver sees them: further cases, whose variants are users'
// kernels.
#ifndef DRIVER_STUDY_H
#define DRIVER_STUDY_H

#include "driver/plan/catalog.h"
#include "driver/plan/request.h"
#include "driver/results/query/ini.h"
#include "driver/user_kernel/file.h"

// After a case's name and a dot, the keys in run.csv that a later command knows a study by.
#define STUDY_PATH_FACT "study"
#define STUDY_QUESTION_FACT "question"
#define STUDY_UNIT_FACT "rate_unit"

// Makes a case of each word of `asked` that ends in .ini, and puts its name in that word's place.
// Takes the --set and -D that are meant for its macros and files out of `asked`.
void study_add_files(hx_arena *arena, catalog *known, request *asked);
// Adds the studies of a stored run, as far as its advice and summary need them. No study file is
// read, so the run may come from anywhere.
void study_recall(hx_arena *arena, catalog *known, const char *folder);
// Whether the case came from one of those two.
bool study_owns(const hx_case *known);

typedef struct study_sources {
    const char *path; // NULL if the case is no study file
    strings code;     // that path, the kernels' files and what they include
    strings data;
    strings options;           // that changed it, as words of a command
    const ini_section *claims; // ends with a zeroed one
} study_sources;

study_sources study_sources_of(hx_arena *arena, const hx_case *known);

// The text of a study to start from. `written` is the kernel's path as the study gives it.
const char *study_template(hx_arena *arena, const user_file *file, const char *written);

#endif
