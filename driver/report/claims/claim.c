// Reads claims from their files.
#include "claim.h"

#include "core/arena.h"
#include "driver/plan/sweep.h"
#include "driver/results/records.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define CLAIM_KEYS "statement,reference,query,published,expected,reason,needs,rows,set,inputs"

typedef struct reading {
    hx_arena *arena;
    const catalog *known;
    claim result;
} reading;

static bool is_number(const char *word, double *value)
{
    return hx_text_real(word, value) == HX_PARSED && isfinite(*value);
}

static range parse_range(hx_arena *arena, const char *text)
{
    const strings words = strings_split(arena, text, ' ');
    const char **word = words.items;
    range parsed = {text, -INFINITY, INFINITY};
    bool valid = false;
    if (words.count == 1) {
        valid = is_number(word[0], &parsed.low) && is_number(word[0], &parsed.high);
    } else if (words.count == 3 && strcasecmp(word[1], "to") == 0) {
        valid = is_number(word[0], &parsed.low) && is_number(word[2], &parsed.high);
    } else if (words.count == 3 && strcasecmp(word[0], "at") == 0) {
        valid = (strcasecmp(word[1], "least") == 0 && is_number(word[2], &parsed.low)) ||
                (strcasecmp(word[1], "most") == 0 && is_number(word[2], &parsed.high));
    }
    if (!valid || parsed.low > parsed.high) {
        hx_reject("'%s' is no range; write 3, 1 to 2, at least 3 or at most 1e-6", text);
    }
    return parsed;
}

static const char *required(const ini_section *section, const char *key)
{
    const char *value = ini_value(section, key, "");
    if (!value[0]) {
        hx_reject("needs a line '%s = ...'", key);
    }
    return value;
}

// Whether the key has the second of its two values. The first is the default.
static bool is_second(const ini_section *section, const char *key, const char *first,
                      const char *second)
{
    const char *value = ini_value(section, key, first);
    if (strcasecmp(value, first) != 0 && strcasecmp(value, second) != 0) {
        hx_reject("%s = %s: needs %s or %s", key, value, first, second);
    }
    return strcasecmp(value, second) == 0;
}

static void interpret(void *argument)
{
    reading *job = argument;
    hx_arena *arena = job->arena;
    claim *result = &job->result;
    const ini_section *section = result->section;
    const strings keys = strings_split(arena, CLAIM_KEYS, ',');
    for (size_t i = 0; i < section->keys.count; i++) {
        if (!strings_contain(&keys, section->keys.items[i])) {
            hx_reject("a claim has no key %s, only %s", section->keys.items[i],
                      strings_join(arena, &keys, ", "));
        }
    }
    required(section, "statement");
    required(section, "reference");
    result->asked = query_parse(arena, required(section, "query"));
    result->published = result->expected = parse_range(arena, required(section, "published"));
    if (ini_value(section, "expected", NULL)) {
        required(section, "reason");
        result->expected = parse_range(arena, required(section, "expected"));
    }
    result->needs_gpu = is_second(section, "needs", "any", "gpu");
    result->model = is_second(section, "rows", "measured", "model");
    result->inputs = strings_split(arena, ini_value(section, "inputs", NULL), ' ');
    result->sweep = strings_split(arena, ini_value(section, "set", NULL), ' ');
    sweep_check(arena, catalog_find(arena, job->known, result->asked.study), &result->sweep);
}

void claims_read(hx_arena *arena, const catalog *known, const char *path, claim_list *into)
{
    claims_add(arena, known, ini_read(arena, path, CLAIM_KEYS), into);
}

void claims_add(hx_arena *arena, const catalog *known, const ini_section *sections,
                claim_list *into)
{
    for (const ini_section *section = sections; section->name; section++) {
        for (size_t i = 0; i < into->count; i++) {
            if (strcmp(into->items[i].section->name, section->name) == 0) {
                hx_reject("%s: the name [%s] is taken, at %s", section->where, section->name,
                          into->items[i].section->where);
            }
        }
        reading job = {arena, known, {.section = section}};
        ini_blame(section, interpret, &job);
        into->items = arena_grow(arena, into->items, into->count, sizeof *into->items);
        into->items[into->count++] = job.result;
    }
}

typedef struct variant_check {
    hx_arena *arena;
    strings named; // globs
    strings known;
} variant_check;

static void require_variants(void *argument)
{
    const variant_check *job = argument;
    for (size_t i = 0; i < job->named.count; i++) {
        bool found = false;
        for (size_t k = 0; !found && k < job->known.count; k++) {
            found = fnmatch(job->named.items[i], job->known.items[k], 0) == 0;
        }
        if (!found) {
            hx_reject("unknown variant '%s'; the variants are %s", job->named.items[i],
                      strings_join(job->arena, &job->known, ", "));
        }
    }
}

// A run of the user's own, with --kernel, has variants that the case lacks.
static void add_recorded_variants(hx_arena *arena, const char *path, strings *names)
{
    const hx_table *rows = access(path, F_OK) == 0 ? table_read(arena, path) : NULL;
    for (size_t row = 0; rows && row < hx_table_rows(rows); row++) {
        strings_intern(arena, names, hx_table_text(rows, row, "variant"));
    }
}

void claim_check_variants(hx_arena *arena, const catalog *known, const claim *stated,
                          const char *recorded)
{
    const hx_case *study = catalog_find(arena, known, stated->asked.study);
    const query sweep = {.expression = "", .conditions = strings_join(arena, &stated->sweep, " ")};
    variant_check job = {arena, .named = query_variants(arena, &sweep)};
    for (const hx_variant *variant = study->variants; variant->name; variant++) {
        strings_add(arena, &job.known, variant->name);
    }
    ini_blame(stated->section, require_variants, &job);

    if (recorded) {
        add_recorded_variants(arena, hx_format(arena, "%s/%s.csv", recorded, study->name),
                              &job.known);
    }
    job.named = query_variants(arena, &stated->asked);
    ini_blame(stated->section, require_variants, &job);
}
