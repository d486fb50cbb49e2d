// Calls a module's function, and hands it the arguments of the case's kernel by their names.
#include "task.h"

#include "core/arena.h"
#include "driver/base/count.h"
#include "driver/checked/device.h"
#include "guard.h"

#include <string.h>

typedef struct taken {
    hx_buffer *buffer;
    const char *output; // its name, or NULL for scratch
} taken;

struct hx_task {
    hx_trial *trial;
    hx_device *device;
    const user_file *file;
    strings macros; // of the case
    strings macro_values;
    strings *parameters; // the names, for each entry
    void *state;

    // Of the latest call.
    const hx_entry *entry; // NULL in the set-up
    const hx_arg *args;
    taken *memory;
    size_t memory_count;
    size_t memory_capacity;
    strings outputs; // every name so far, which keeps allocation out of timed runs
};

static void split_defines(hx_arena *arena, const char *defines, strings *names, strings *values)
{
    char *rest = hx_format(arena, "%s", defines ? defines : "");
    for (char *word; (word = hx_text_word(&rest));) {
        strings_add(arena, names, strsep(&word, "="));
        strings_add(arena, values, word ? word : "1");
    }
}

static void call_set_up(void *argument)
{
    hx_task *task = argument;
    task->state = task->file->added->set_up(task);
}

static void call_run(void *argument)
{
    hx_task *task = argument;
    task->file->added->run(task);
}

static void call(hx_task *task, void (*function)(void *))
{
    char thrown[2048];
    task->memory_count = 0;
    device_foreign_begin(task->device);
    if (guard_throws(function, task, thrown, sizeof thrown)) {
        hx_fail("the module threw: %s", thrown);
    }
    device_foreign_end(task->device);
    for (size_t i = 0; i < task->memory_count; i++) {
        if (!task->memory[i].output) {
            hx_buffer_release(task->memory[i].buffer);
        }
    }
}

hx_task *task_open(hx_trial *trial, const user_file *file, const char *defines)
{
    hx_arena *arena = hx_trial_arena(trial);
    hx_task *task = hx_alloc(arena, 1, sizeof *task);
    *task = (hx_task){.trial = trial, .device = hx_trial_device(trial), .file = file};
    const char *backend = file->added->backend;
    if (backend && strcmp(backend, hx_device_describe(task->device)->backend) != 0) {
        hx_skip("needs %s", strcmp(backend, "cuda") == 0 ? "CUDA" : "OpenCL");
    }
    split_defines(arena, defines, &task->macros, &task->macro_values);
    for (size_t i = 0; file->contract->entries[i].name; i++) {
        task->parameters = arena_grow(arena, task->parameters, i, sizeof *task->parameters);
        task->parameters[i] = contract_parameter_names(arena, &file->contract->entries[i]);
    }
    if (file->added->set_up) {
        call(task, call_set_up);
    }
    return task;
}

static const hx_entry *find_entry(const hx_task *task, const char *name)
{
    for (const hx_entry *entry = task->file->contract->entries; entry->name; entry++) {
        if (strcmp(entry->name, name) == 0) {
            return entry;
        }
    }
    hx_fail("the case declares no entry %s", name);
}

bool task_has(const hx_task *task, const char *entry)
{
    return !find_entry(task, entry)->optional;
}

uint64_t task_setting(const hx_task *task, const char *entry, const uint64_t otherwise)
{
    const char *name = find_entry(task, entry)->setting;
    strings names = {0};
    strings values = {0};
    split_defines(hx_trial_arena(task->trial), task->file->added->settings, &names, &values);
    const size_t index = name ? strings_find(&names, name) : names.count;
    if (index >= values.count) {
        return otherwise;
    }
    const char *text = values.items[index];
    uint64_t value = 0;
    if (!parse_count(strings_contain(&task->macros, text) ? hx_task_macro(task, text) : text,
                     &value)) {
        hx_reject("%s: %s=%s is no whole number and no macro of the case", task->file->path, name,
                  text);
    }
    return value;
}

static const strings *names_now(const hx_task *task)
{
    return &task->parameters[task->entry - task->file->contract->entries];
}

void task_launch(hx_task *task, const char *entry, const hx_arg *args, const size_t count)
{
    const hx_entry *earlier = task->entry;
    task->entry = find_entry(task, entry);
    task->args = args;
    if (count != names_now(task)->count) {
        hx_fail("the case gives %s %zu arguments, and declares %zu", entry, count,
                names_now(task)->count);
    }
    if (task->entry != earlier) {
        contract_name_buffers(names_now(task), args, count);
    }
    call(task, call_run);
}

hx_buffer *task_output(const hx_task *task, const char *name)
{
    for (size_t i = task->memory_count; i-- > 0;) {
        if (task->memory[i].output && strcmp(task->memory[i].output, name) == 0) {
            return task->memory[i].buffer;
        }
    }
    hx_fail("the module never asked hx_task_output for %s", name);
}

static const hx_arg *find_argument(const hx_task *task, const char *name, const hx_arg_kind kind)
{
    const char *path = task->file->path;
    if (!task->entry) {
        hx_reject("%s: set_up asks for %s, but only `run` has arguments", path, name);
    }
    const size_t index = strings_find(names_now(task), name);
    if (index == names_now(task)->count || task->args[index].kind != kind) {
        hx_reject("%s: %s has no %s named '%s'; it has %s", path, task->entry->name,
                  kind == HX_ARG_BUFFER ? "buffer" : "number", name, task->entry->parameters);
    }
    return &task->args[index];
}

void *hx_task_buffer(const hx_task *task, const char *name)
{
    const hx_buffer *buffer = find_argument(task, name, HX_ARG_BUFFER)->object;
    return buffer ? hx_buffer_native(buffer) : NULL;
}

uint64_t hx_task_number(const hx_task *task, const char *name)
{
    return find_argument(task, name, HX_ARG_VALUE)->value[0];
}

const char *hx_task_macro(const hx_task *task, const char *name)
{
    const size_t index = strings_find(&task->macros, name);
    if (index == task->macros.count) {
        hx_reject("%s: the case has no macro '%s'; it has %s", task->file->path, name,
                  strings_join(hx_trial_arena(task->trial), &task->macros, ", "));
    }
    return task->macro_values.items[index];
}

static void *take(hx_task *task, const char *output, const size_t bytes)
{
    if (task->memory_count == task->memory_capacity) {
        task->memory = arena_grow(hx_trial_arena(task->trial), task->memory,
                                  task->memory_capacity++, sizeof *task->memory);
    }
    hx_buffer *buffer = device_foreign_scratch(task->device, bytes);
    task->memory[task->memory_count++] = (taken){buffer, output};
    return hx_buffer_native(buffer);
}

void *hx_task_scratch(hx_task *task, const size_t bytes)
{
    return take(task, NULL, bytes);
}

void *hx_task_output(hx_task *task, const char *name, const size_t bytes)
{
    hx_arena *arena = hx_trial_arena(task->trial);
    if (!strings_contain(&task->outputs, name)) {
        strings_add(arena, &task->outputs, hx_format(arena, "%s", name));
    }
    return take(task, task->outputs.items[strings_find(&task->outputs, name)], bytes);
}

void *hx_task_queue(const hx_task *task)
{
    return hx_device_native_queue(task->device);
}

void *hx_task_state(const hx_task *task)
{
    return task->state;
}

hx_trial *hx_task_trial(const hx_task *task)
{
    return task->trial;
}

const char *hx_task_entry(const hx_task *task)
{
    return task->entry ? task->entry->name : "";
}
