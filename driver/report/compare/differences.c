// What differs in how the two runs were made, from their run.csv.
#include "comparison.h"
#include "driver/base/map.h"

#include <fnmatch.h>
#include <string.h>

typedef struct topic {
    const char *pattern; // of keys; one that starts with * takes each case's own too
    const char *words;
} topic;

static const topic topics[] = {
    {"device.*", "the device differs"},     {"driver.*", "the driver differs"},
    {"host", "the host differs"},           {"compiler_options.*", "the compiler differs"},
    {"library.*", "a library differs"},     {"*cache", "the cache state differs"},
    {"*preset", "the preset differs"},      {"*seed", "the inputs differ"},
    {"points_sha256", "the inputs differ"},
};

// CASE.seed and the like count only if both runs have them and one departs from its run's value.
static bool is_repetition(const comparison *runs, const char *key)
{
    const char *dot = strchr(key, '.');
    if (!dot || !stored_fact(&runs->base, dot + 1)[0]) {
        return false;
    }
    const char *base = stored_fact(&runs->base, key);
    const char *next = stored_fact(&runs->next, key);
    return !base[0] || !next[0] ||
           (strcmp(base, stored_fact(&runs->base, dot + 1)) == 0 &&
            strcmp(next, stored_fact(&runs->next, dot + 1)) == 0);
}

typedef struct fact {
    const char *key;
    strings values[2]; // in BASE, and in NEW
} fact;

// The facts whose keys match, in the order in which they are first met. A NULL key ends them.
static const fact *gather_facts(const comparison *runs, const char *pattern)
{
    hx_arena *arena = runs->arena;
    const hx_table *const sides[] = {runs->base.facts, runs->next.facts};
    fact *facts =
        hx_alloc(arena, hx_table_rows(sides[0]) + hx_table_rows(sides[1]) + 1, sizeof *facts);
    map *numbers = map_new(arena);
    size_t count = 0;
    for (size_t side = 0; side < HX_COUNT(sides); side++) {
        for (size_t i = 0; i < hx_table_rows(sides[side]); i++) {
            const char *key = hx_table_text(sides[side], i, "key");
            if (fnmatch(pattern, key, 0) != 0) {
                continue;
            }
            size_t *number = map_at(numbers, key);
            *number = *number ? *number : ++count;
            facts[*number - 1].key = key;
            strings_add(arena, &facts[*number - 1].values[side],
                        hx_table_text(sides[side], i, "value"));
        }
    }
    return facts;
}

static const char *listed(hx_arena *arena, const strings *values)
{
    return values->count ? strings_join(arena, values, ", ") : "none";
}

static void compare_topic(comparison *runs, const topic *about)
{
    hx_arena *arena = runs->arena;
    for (const fact *each = gather_facts(runs, about->pattern); each->key; each++) {
        const char *base = listed(arena, &each->values[0]);
        const char *next = listed(arena, &each->values[1]);
        if (strcmp(base, next) != 0 &&
            !(about->pattern[0] == '*' && is_repetition(runs, each->key))) {
            strings_add(
                arena, &runs->differences,
                hx_format(arena, "%s: %s was %s, and is %s", about->words, each->key, base, next));
        }
    }
}

static void note_unfinished(comparison *runs, const stored_run *run, const char *name)
{
    if (strcmp(stored_fact(run, "complete"), "1") != 0) {
        strings_add(runs->arena, &runs->differences,
                    hx_format(runs->arena, "%s did not run to its end", name));
    }
}

void comparison_find_differences(comparison *runs)
{
    for (size_t i = 0; i < HX_COUNT(topics); i++) {
        compare_topic(runs, &topics[i]);
    }
    note_unfinished(runs, &runs->base, "BASE");
    note_unfinished(runs, &runs->next, "NEW");
}
