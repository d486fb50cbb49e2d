// Names and prints the parts of a case's contract.
#include "contract.h"

#include "driver/base/case_files.h"
#include "driver/base/grid.h"
#include "driver/checked/device.h"
#include "driver/plan/module.h"
#include "user.h"

#include <ctype.h>
#include <dlfcn.h>
#include <string.h>

enum {
    LINE_WIDTH = 100
};

const hx_macro shape_macros[SHAPE_MACROS] = {
    {"GROUP_SIZE", "work items in a group; default: reqd_work_group_size, else 256"},
    {"GROUPS", "groups, in one dimension; default: enough to cover the work items named above"},
    {"LOCAL_BYTES", "for a further parameter `local T *`; in CUDA C++, for `extern __shared__`"},
    {"SCRATCH_BYTES", "for a further parameter `global T *`, not cleared, that the passes share"},
};

static const hx_macro device_macros[] = {
    {"COMPUTE_UNITS", "the device's multiprocessors or cores"},
    {"MAX_LOCAL_BYTES", "the local memory that one group can have"},
    {0},
};

const hx_contract *contract_of(hx_arena *arena, const hx_case *study)
{
    const char *module = module_path(arena, study);
    if (module) {
        return dlsym(dlopen(module, RTLD_NOW | RTLD_NOLOAD), "hx_loaded_contract");
    }
    const hx_contract *const *contract = built_in_contracts;
    while (*contract && (*contract)->study != study) {
        contract++;
    }
    return *contract;
}

const hx_contract *contract_for_modules(hx_arena *arena, const hx_case *study)
{
    const hx_contract *const *contract = built_in_module_contracts;
    while (*contract && (*contract)->study != study) {
        contract++;
    }
    return *contract ? *contract : contract_of(arena, study);
}

const char *contract_pass(hx_arena *arena, const hx_entry *entry, const size_t pass)
{
    return pass ? hx_format(arena, "%s_%zu", entry->name, pass + 1) : entry->name;
}

const char *contract_own_macro(hx_arena *arena, const char *kernel, const shape_macro macro)
{
    char *name = hx_format(arena, "%s_%s", kernel, shape_macros[macro].name);
    for (char *c = name; *c; c++) {
        *c = (char)toupper((unsigned char)*c);
    }
    return name;
}

bool contract_reads(hx_arena *arena, const hx_contract *contract, const char *name)
{
    bool read = false;
    for (const hx_entry *entry = contract->entries; entry->name; entry++) {
        read = read || (entry->setting && strcmp(entry->setting, name) == 0);
        for (shape_macro macro = 0; macro < SHAPE_MACROS; macro++) {
            read = read || strcmp(shape_macros[macro].name, name) == 0;
            const size_t passes = macro == SHAPE_SCRATCH_BYTES ? 1 : USER_MAX_PASSES;
            for (size_t pass = 0; pass < passes; pass++) {
                const char *kernel = contract_pass(arena, entry, pass);
                read = read || strcmp(contract_own_macro(arena, kernel, macro), name) == 0;
            }
        }
    }
    return read;
}

static bool listed(const hx_macro *macros, const char *name)
{
    while (macros && macros->name && strcmp(macros->name, name) != 0) {
        macros++;
    }
    return macros && macros->name;
}

bool contract_defines(const hx_contract *contract, const char *name)
{
    return listed(contract->macros, name) || listed(device_macros, name);
}

strings contract_parameters(hx_arena *arena, const hx_entry *entry)
{
    strings parameters = strings_split(arena, entry->parameters, ',');
    for (size_t i = 1; i < parameters.count; i++) {
        parameters.items[i]++;
    }
    return parameters;
}

strings contract_parameter_names(hx_arena *arena, const hx_entry *entry)
{
    const strings names = contract_parameters(arena, entry);
    for (size_t i = 0; i < names.count; i++) {
        const char *last = strrchr(names.items[i], ' ') + 1;
        names.items[i] = last + strspn(last, "*");
    }
    return names;
}

void contract_name_buffers(const strings *names, const hx_arg *args, const size_t count)
{
    for (size_t i = 0; i < count && i < names->count; i++) {
        if (args[i].kind == HX_ARG_BUFFER) {
            device_name_buffer(args[i].object, names->items[i]);
        }
    }
}

const char *contract_signature(hx_arena *arena, const hx_entry *entry, const bool cuda)
{
    static const char space[] = "global ";
    strings parameters = contract_parameters(arena, entry);
    for (size_t i = 0; cuda && i < parameters.count; i++) {
        if (strncmp(parameters.items[i], space, strlen(space)) == 0) {
            parameters.items[i] += strlen(space);
        }
    }
    return hx_format(arena, "%s void %s(%s)", cuda ? "__global__" : "kernel", entry->name,
                     strings_join(arena, &parameters, ", "));
}

// Breaks the line only after `separator`.
static void print_wrapped(hx_arena *arena, const char *text, const char separator,
                          const int first_indent, const int indent)
{
    const strings parts = strings_split(arena, text, separator);
    int column = printf("%*s%s", first_indent, "", parts.items[0]);
    for (size_t i = 1; i < parts.count; i++) {
        const char *part = parts.items[i] + strspn(parts.items[i], " ");
        column += separator == ' ' ? 0 : printf("%c", separator);
        if (column + 2 + (int)strlen(part) > LINE_WIDTH) {
            column = printf("\n%*s%s", indent, "", part) - 1;
        } else {
            column += printf(" %s", part);
        }
    }
    putchar('\n');
}

static void add_macros(grid *table, const hx_macro *macros, const size_t most)
{
    for (size_t i = 0; macros && i < most && macros[i].name; i++) {
        grid_line(table, macros[i].name);
        grid_cell(table, macros[i].summary);
    }
}

static void print_module_contract(hx_arena *arena, const hx_case *study)
{
    const hx_contract *contract = contract_for_modules(arena, study);
    if (contract == contract_of(arena, study)) {
        puts("\n--load MODULE can add a function that gets the same arguments and macros");
        return;
    }
    puts("\n--load MODULE can add a function that gets the same macros, and these arguments");
    for (const hx_entry *entry = contract->entries; entry->name; entry++) {
        print_wrapped(arena, entry->parameters, ',', 2, 2);
        print_wrapped(arena, entry->summary, ' ', 4, 4);
    }
}

void user_print_contract(hx_arena *arena, const hx_case *study)
{
    const hx_contract *contract = contract_of(arena, study);
    if (!contract) {
        return;
    }
    puts("\n--kernel FILE.cl defines (or FILE.cu, with __global__ for `kernel` and no `global`)");
    for (const hx_entry *entry = contract->entries; entry->name; entry++) {
        const char *signature = contract_signature(arena, entry, false);
        print_wrapped(arena, signature, ',', 2, 3 + (int)strcspn(signature, "("));
        print_wrapped(arena,
                      hx_format(arena, "%s%s Work items: %s.", entry->optional ? "Optional. " : "",
                                entry->summary, entry->items),
                      ' ', 4, 4);
    }

    grid given = {.arena = arena};
    add_macros(&given, contract->macros, SIZE_MAX);
    add_macros(&given, device_macros, SIZE_MAX);
    puts("\nmacros that the file is given");
    grid_print(&given, SIZE_MAX);

    grid shape = {.arena = arena};
    add_macros(&shape, shape_macros, SHAPE_MACROS);
    puts("\nlaunch shape: macros that the file or -D may define, also in terms of the scalar "
         "parameters");
    grid_print(&shape, SIZE_MAX);
    const char *second = contract_pass(arena, contract->entries, 1);
    printf("  Further passes: %s to %s. %s is for one alone.\n", second,
           contract_pass(arena, contract->entries, USER_MAX_PASSES - 1),
           contract_own_macro(arena, second, SHAPE_GROUPS));
    puts("\n#define SUPPORTS \"CONDITIONS\" limits the file to some inputs, by the parameters "
         "above");
    grid traits = {.arena = arena};
    for (const hx_trait *trait = study->traits; trait && trait->name; trait++) {
        grid_line(&traits, trait->name);
        grid_cell(&traits, trait->summary);
    }
    grid_print(&traits, SIZE_MAX);
    if (study->supported_by_default) {
        printf("  Unless it names them: %s\n", study->supported_by_default);
    }
    if (!case_folder(study->name)) {
        const char *example = hx_format(arena, "examples/kernels/%s.cl", study->name);
        printf("  Example: %s, and .cu\n", case_kernel_shown(arena, NULL, example));
    }
    print_module_contract(arena, study);
}
