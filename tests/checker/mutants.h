// Copies of a kernel with one everyday slip each, made by rule and not by choice.
#ifndef TESTS_MUTANTS_H
#define TESTS_MUTANTS_H

#include "core/list.h"

typedef struct mutant_list {
    strings texts;
    strings lines; // the changed line of each, without its indent and comment
} mutant_list;

mutant_list mutants_of(hx_arena *arena, const char *source);

#endif
