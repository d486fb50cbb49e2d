// Writes and reads the facts of an input file.
#include "input_facts.h"

#include "driver/base/host.h"

#include <string.h>

static const char *key_of(hx_arena *arena, const hx_point *point, const char *kind,
                          const size_t file)
{
    return hx_format(arena, "%s.%s.%zu", point->study->name, kind, point->first_file + file + 1);
}

const char *input_fact_key(hx_arena *arena, const hx_point *point, const size_t file)
{
    return key_of(arena, point, "input", file);
}

fact_list input_facts_of(hx_arena *arena, const hx_point *point, const size_t file)
{
    const char *path = point->files.items[file];
    const char *sha256 = host_sha256(arena, path);
    fact_list facts = facts_new(arena);
    facts_add(&facts, input_fact_key(arena, point, file),
              hx_format(arena, "%s %s", sha256, point->file_names[file]));
    facts_add(&facts, key_of(arena, point, "input_path", file), path);
    facts_add(&facts, hx_format(arena, "input_sha256.%s", path), sha256);
    return facts;
}

input_fact input_fact_parse(hx_arena *arena, const char *value)
{
    const size_t length = strcspn(value, " ");
    return (input_fact){hx_format(arena, "%.*s", (int)length, value),
                        value + length + (value[length] == ' ')};
}

const char *input_columns(hx_arena *arena, const hx_input *input)
{
    return input->decides ? hx_format(arena, "%s,%s", input->parameter, input->decides)
                          : input->parameter;
}
