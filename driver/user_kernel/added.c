// Finds the case of each variant that a module exports, and refuses those that cannot be run.
#include "added.h"

#include "user.h"

#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._+-"

static const hx_contract *contract_for(hx_arena *arena, const catalog *known, const char *path,
                                       const hx_added_variant *added)
{
    const hx_case *study = catalog_lookup(known, added->case_name);
    if (!study) {
        hx_reject("%s: %s is for the case '%s', which is unknown", path, added->name,
                  added->case_name);
    }
    const hx_contract *contract = contract_for_modules(arena, study);
    if (!contract) {
        hx_reject("%s: the case %s takes no kernel, and so no variant", path, study->name);
    }
    return contract;
}

static void check_settings(hx_arena *arena, const user_file *file)
{
    const char *settings = file->added->settings;
    char *rest = hx_format(arena, "%s", settings ? settings : "");
    for (char *word; (word = hx_text_word(&rest));) {
        const char *name = strsep(&word, "=");
        const hx_entry *entry = file->contract->entries;
        while (entry->name &&
               (entry->optional || !entry->setting || strcmp(entry->setting, name) != 0)) {
            entry++;
        }
        if (!entry->name) {
            hx_reject("%s: the case %s has no setting %s", file->path, file->added->case_name,
                      name);
        }
    }
}

// Returns false for a variant that is there already, from a module that is loaded twice.
static bool check_name(const user_file *file, const file_list *others)
{
    const char *name = file->added->name;
    const hx_case *study = file->contract->study;
    if (name[strspn(name, NAME_CHARACTERS)]) {
        hx_reject("%s: a variant's name has only letters, digits and ._+-, unlike '%s'", file->path,
                  name);
    }
    for (const hx_variant *own = study->variants; own->name; own++) {
        if (strcmp(own->name, name) == 0) {
            hx_reject("%s: %s has a variant named %s already", file->path, study->name, name);
        }
    }
    for (size_t i = 0; i < others->count; i++) {
        const user_file *other = others->items[i];
        if (other->added && other->contract == file->contract &&
            strcmp(other->added->name, name) == 0) {
            if (other->added->run == file->added->run) {
                return false;
            }
            hx_reject("%s: %s has a variant named %s already, from %s", file->path, study->name,
                      name, other->path);
        }
    }
    return true;
}

static void gather_module(hx_arena *arena, const catalog *known, const catalog *chosen,
                          const case_module *module, file_list *to)
{
    bool used = module->study != NULL;
    strings cases = {0};
    for (size_t i = 0; i < module->variant_count; i++) {
        const hx_added_variant *added = &module->variants[i];
        user_file *file = hx_alloc(arena, 1, sizeof *file);
        *file = (user_file){.path = module->path,
                            .text = "",
                            .words = tokens_split(arena, ""),
                            .contract = contract_for(arena, known, module->path, added),
                            .added = added};
        check_settings(arena, file);
        strings_intern(arena, &cases, added->case_name);
        const bool wanted = catalog_lookup(chosen, added->case_name) != NULL;
        used = used || wanted;
        if (wanted && check_name(file, to)) {
            to->items = hx_resize(arena, to->items, to->count + 1, sizeof(user_file *));
            to->items[to->count++] = file;
        }
    }
    if (!used) {
        hx_reject("%s: its variants are for %s, which the command leaves out", module->path,
                  strings_join(arena, &cases, ", "));
    }
}

void added_gather(hx_arena *arena, const catalog *known, const catalog *chosen, file_list *to)
{
    for (size_t i = 0; i < known->module_count; i++) {
        gather_module(arena, known, chosen, &known->modules[i], to);
    }
}

void user_print_added(const catalog *known, const hx_case *study)
{
    for (size_t m = 0; m < known->module_count; m++) {
        const case_module *module = &known->modules[m];
        for (size_t i = 0; i < module->variant_count; i++) {
            if (strcmp(module->variants[i].case_name, study->name) == 0) {
                printf("  %s adds %s\n", module->path, module->variants[i].name);
            }
        }
    }
}
