// Which facts must agree between the parts of a run, and which are only recorded.
#include "same_run.h"

#include "driver/plan/input_facts.h"

#include <fnmatch.h>
#include <string.h>

typedef struct trait {
    const char *pattern; // of keys
    const char *words;
    bool opaque; // its values tell a reader nothing
} trait;

// Causes stand before their effects: another preset also gives other rows.
static const trait traits[] = {
    {"format_version", "the format version", false},
    {"version", "the release", false},
    {"commit", "the program's commit", false},
    {"dirty", "whether the program had uncommitted changes", false},
    {"plan.tables", "the cases", false},
    {"plan.devices", "the devices", false},
    {"preset", "the preset", false},
    {"seed", "the seed", false},
    {"cache", "--cache", false},
    {"samples", "--samples", false},
    {"max_error?(.*)", "--max-error", false},
    {"reproducible", "--reproducible", false},
    {"plan.save", "--save", false},
    {"+([!.]).kernels", "the sources of a case's kernels", true},
    {"plan.code", "the code of --kernel, -D or --load, or the files of a study", true},
    {"plan.inputs", "the number or sizes of the input files", true},
    {"plan.names", "the names of the input files", true},
    {"points_sha256", "the contents of --points", true},
    {"plan.rows", "the points or variants (--set, --variant)", true},
};

static bool matches(const char *pattern, const char *key)
{
    return fnmatch(pattern, key, FNM_EXTMATCH) == 0;
}

static const char *or_none(const char *value)
{
    return value[0] ? value : "none";
}

static bool differs(const fact_list *one, const fact_list *other, const char *key)
{
    return strcmp(facts_get(one, key), facts_get(other, key)) != 0;
}

static const char *differing_key(const fact_list *one, const fact_list *other, const char *pattern)
{
    if (!strchr(pattern, '(')) {
        return differs(one, other, pattern) ? pattern : NULL;
    }
    for (size_t i = 0; i < one->keys.count + other->keys.count; i++) {
        const char *key =
            i < one->keys.count ? one->keys.items[i] : other->keys.items[i - one->keys.count];
        if (matches(pattern, key) && differs(one, other, key)) {
            return key;
        }
    }
    return NULL;
}

// A file is known by its number or, as in the shards of 0.2.0, by its path.
const char *same_run_edited_input(hx_arena *arena, const fact_list *one, const fact_list *other)
{
    for (size_t i = 0; i < other->keys.count; i++) {
        const char *key = other->keys.items[i];
        const bool numbered = matches(INPUT_FACT_KEYS, key);
        if (numbered || matches("input_sha256.*", key)) {
            const input_fact was = input_fact_parse(arena, facts_get(one, key));
            const input_fact now = input_fact_parse(arena, other->values.items[i]);
            if (was.sha256[0] && strcmp(was.sha256, now.sha256) != 0) {
                return numbered ? now.name : strchr(key, '.') + 1;
            }
        }
    }
    return NULL;
}

const char *same_run_conflict(hx_arena *arena, const fact_list *one, const fact_list *other)
{
    for (const trait *each = traits; each < traits + HX_COUNT(traits); each++) {
        const char *key = differing_key(one, other, each->pattern);
        if (key && each->opaque) {
            return each->words;
        }
        if (key) {
            const char *metric = matches("max_error.*", key) ? strchr(key, '.') + 1 : "";
            return hx_format(arena, "%s%s%s: %s against %s", each->words, metric[0] ? " " : "",
                             metric, or_none(facts_get(one, key)), or_none(facts_get(other, key)));
        }
    }
    const char *edited = same_run_edited_input(arena, one, other);
    return edited ? hx_format(arena, "the contents of %s", edited) : NULL;
}

strings same_run_join(fact_list *whole, const fact_list *part, const char *prefix)
{
    strings notable = {0};
    for (size_t i = 0; i < part->keys.count; i++) {
        const char *key = part->keys.items[i];
        const char *value = part->values.items[i];
        const bool repeats_the_runs = matches("+([!.]).@(date|command)", key);
        if (!facts_add(whole, key, value) && differs(whole, part, key) && !repeats_the_runs) {
            facts_add(whole, hx_format(whole->arena, "%s%s", prefix, key), value);
            if (matches("@(host|driver.*|library.*|compiler_options.*)", key)) {
                strings_add(whole->arena, &notable, key);
            }
        }
    }
    return notable;
}
