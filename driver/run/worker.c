// Prepares each point once, then runs its variants on every device.
#include "worker.h"

#include "core/error.h"
#include "driver/base/file.h"
#include "driver/base/host.h"
#include "driver/plan/input_facts.h"
#include "driver/user_kernel/user.h"
#include "message.h"
#include "simulator.h"
#include "trial.h"

#include <ctype.h>
#include <malloc.h>
#include <math.h>
#include <string.h>

// Wall seconds for the samples of one measurement.
static const double quick_budget = 0.04;
static const double full_budget = 0.15;

// A larger file that was refused is not read to its end for the sake of its hash.
static const size_t hashed_if_refused_bytes = (size_t)64 << 20;

typedef struct opened {
    hx_device *device;    // NULL until first used
    device_limits limits; // zero until a row needs them
} opened;

typedef struct worker {
    const assignment *task;
    int pipe;
    hx_arena *arena;
    opened *devices; // beside the plan's
    bool simulates;
    hx_device *simulator;
    bool disputed; // its result was wrong, and it reported nothing
    hx_point point;
    const void *prepared;
    bool refused; // `prepare` raised
    const slot *row;
    hx_trial trial;
} worker;

static void prepare(void *argument)
{
    worker *self = argument;
    const hx_case *study = self->point.study;
    self->prepared = study->prepare ? study->prepare(&self->point) : NULL;
    for (size_t i = 0; i < self->point.files.count; i++) {
        file_check_whole(self->point.arena, self->point.files.items[i]);
    }
}

// Here and not before the run, so that the first row does not wait for a whole collection.
static void send_hashes(void *argument)
{
    const worker *self = argument;
    hx_arena *arena = self->point.arena;
    for (size_t i = 0; i < self->point.files.count; i++) {
        const char *path = self->point.files.items[i];
        if (!self->refused || host_file_bytes(path) <= hashed_if_refused_bytes) {
            const fact_list facts = input_facts_of(arena, &self->point, i);
            for (size_t k = 0; k < facts.keys.count; k++) {
                const char *fields[] = {facts.keys.items[k], facts.values.items[k]};
                message_send(self->pipe, MESSAGE_FACT, &(strings){fields, HX_COUNT(fields)});
            }
        }
    }
}

// The point's values are cut short and made safe for a file name; the job's number keeps it unique.
static const char *save_stem(const worker *self, const size_t number)
{
    hx_arena *arena = self->trial.arena;
    char *name = hx_format(arena, "%s.%zu.%.100s.%s.%s", self->point.study->name, number,
                           strings_join(arena, &self->point.values, "."), self->row->variant->name,
                           self->row->device ? self->row->device->info.backend : "cpu");
    for (char *c = name; *c; c++) {
        if (!isalnum((unsigned char)*c) && !strchr("._-", *c)) {
            *c = '_';
        }
    }
    return hx_format(arena, "%s/%s", self->task->outputs, name);
}

static void send_figure(const worker *self, const char *name, const device_entry *entry,
                        const double value)
{
    const hx_number_text number = hx_text_from_number(value);
    const char *fields[] = {
        hx_format(self->arena, "%s.%s", name, device_selector(self->arena, entry)), number.text};
    if (value > 0 && isfinite(value)) {
        message_send(self->pipe, MESSAGE_FACT, &(strings){fields, HX_COUNT(fields)});
    }
}

static hx_device *device_for(worker *self, const device_entry *entry)
{
    if (self->simulates) {
        self->simulator = self->simulator ? self->simulator : simulator_open(self->arena);
        return self->simulator;
    }
    opened *state = &self->devices[entry - self->task->run->devices.items];
    state->device = state->device ? state->device : device_open(entry);
    if (!self->point.hard && state->limits.copy_bandwidth == 0) {
        state->limits = device_limits_measure(state->device, self->trial.rules.budget);
        send_figure(self, "launch_s", entry, state->limits.launch_seconds);
        send_figure(self, "copy_bytes_per_s", entry, state->limits.copy_bandwidth);
    }
    self->trial.limits = state->limits;
    return state->device;
}

static void run_variant(void *argument)
{
    worker *self = argument;
    const device_entry *entry = self->row->device;
    if (entry) {
        if (self->row->variant->place == HX_ON_CUDA && strcmp(entry->info.backend, "cuda") != 0) {
            hx_skip("needs CUDA");
        }
        hx_device *device = device_for(self, entry);
        device_begin_trial(device);
        self->trial.rules.device = device;
    }
    trial_run(&self->trial, self->prepared);
    if (entry) {
        hx_device_finish(self->trial.rules.device);
        device_check_guards(self->trial.rules.device);
    }
}

// The trial's arena goes first: what a library deferred there may still refer to buffers.
static void clean_up(void *argument)
{
    worker *self = argument;
    hx_arena_free(self->trial.arena);
    if (self->trial.rules.device) {
        device_end_trial(self->trial.rules.device);
    }
}

static void send_error(const worker *self, const error *caught)
{
    const char *fields[] = {caught->kind == ERROR_SKIP ? "skipped" : "failed", caught->message};
    message_send(self->pipe, caught->kind == ERROR_REJECT ? MESSAGE_BAD_ROW : MESSAGE_ROW,
                 &(strings){fields, HX_COUNT(fields)});
}

static void begin_trial(worker *self, const slot *row)
{
    hx_arena *arena = hx_arena_new(self->point.arena);
    self->row = row;
    self->trial = (hx_trial){
        .point = &self->point,
        .variant = row->variant,
        .arena = arena,
        .pipe = self->pipe,
        .rules = {.arena = arena,
                  .budget = self->task->run->chosen.large ? full_budget : quick_budget,
                  .cold = self->task->run->asked->cold_cache,
                  .samples = self->task->run->asked->samples},
    };
}

// If a kernel that failed also did not compile for some inputs, it may not for this one, and then
// its file and line tell more than the battery does. Returns whether the worker can go on.
static bool send_verdict(worker *self, const slot *row, const battery_verdict *verdict)
{
    const bool tried = verdict->refused && strcmp(verdict->status, "failed") == 0;
    error caught = {0};
    if (tried) {
        begin_trial(self, row);
        error_catch(run_variant, self, &caught);
    }
    if (caught.kind == ERROR_REJECT) {
        send_error(self, &caught);
    } else {
        const char *fields[] = {verdict->status, verdict->detail};
        message_send(self->pipe, MESSAGE_ROW, &(strings){fields, HX_COUNT(fields)});
    }
    return !tried;
}

// Returns whether the worker can go on.
static bool run_job(worker *self, const size_t index)
{
    const job *due = &self->task->part->jobs[index];
    const battery_verdict *verdict = battery_verdict_of(self->task->checks, due->row);
    if (verdict->status) {
        return send_verdict(self, due->row, verdict);
    }
    begin_trial(self, due->row);
    self->trial.save_stem = self->task->outputs ? save_stem(self, due->number) : NULL;
    error caught;
    if (error_catch(run_variant, self, &caught) && caught.kind != ERROR_SKIP) {
        send_error(self, &caught);
        return false;
    }
    if (caught.kind == ERROR_NONE && user_owns(due->row->variant)) {
        hx_trial_metric_text(&self->trial, USER_DOUBT_COLUMN,
                             battery_doubt(self->task->checks, due->row));
    }
    // The row leaves last, so that a crash in cleaning up is not charged to the next variant.
    hx_arena *arena = hx_arena_new(self->arena);
    const bool skipped = caught.kind == ERROR_SKIP;
    const strings row = trial_row(arena, &self->trial, skipped ? caught.message : NULL);
    error later;
    const bool broken = error_catch(clean_up, self, &later);
    if (broken && !skipped) {
        send_error(self, &later);
    } else {
        message_send(self->pipe, MESSAGE_ROW, &row);
    }
    hx_arena_free(arena);
    return !broken;
}

// Runs the rest of the point that job `first` belongs to. Returns whether the worker can go on.
static bool run_point(worker *self, const size_t first)
{
    const case_plan *part = self->task->part;
    self->point = point_copy(self->arena, part->jobs[first].point);
    error caught;
    self->refused = error_catch(prepare, self, &caught);
    error unhashed;
    if (error_catch(send_hashes, self, &unhashed) && !self->refused) {
        fprintf(stderr, "harness: warning: %s\n", unhashed.message);
    }
    message_send(self->pipe, MESSAGE_PREPARED, &self->point.values);
    for (size_t index = first; index < plan_point_end(part, first); index++) {
        if (self->refused) {
            send_error(self, &caught);
        } else if (!run_job(self, index)) {
            return false;
        }
    }
    hx_arena_free(self->point.arena);
    return true;
}

// Only Oclgrind's reports convict a kernel: some of its built-in functions compute wrongly.
static void run_check(void *argument)
{
    worker *self = argument;
    error caught;
    const bool raised = error_catch(run_variant, self, &caught);
    if (self->simulator) {
        simulator_check(self->trial.arena, !user_ignores_a_swap(self->row->variant));
    }
    self->disputed = self->simulator && caught.kind == ERROR_FAIL;
    if (raised) {
        error_raise(&caught);
    }
}

// A kernel that does not compile for an input, such as one for floats alone, says so by itself at
// any such point. Returns whether the worker can go on.
static bool check_slot(worker *self, const slot *row, const error *unprepared)
{
    error caught = *unprepared;
    bool sound = true;
    if (caught.kind == ERROR_NONE) {
        begin_trial(self, row);
        error_catch(run_check, self, &caught);
        error later;
        sound = caught.kind != ERROR_FAIL && !error_catch(clean_up, self, &later);
        caught = !sound && caught.kind == ERROR_NONE ? later : caught;
    }
    static const char *const statuses[] = {[ERROR_NONE] = "ok",
                                           [ERROR_FAIL] = "failed",
                                           [ERROR_REJECT] = "refused",
                                           [ERROR_SKIP] = "skipped"};
    const char *fields[] = {self->disputed ? "disputed" : statuses[caught.kind], caught.message};
    message_send(self->pipe, MESSAGE_CHECKED, &(strings){fields, HX_COUNT(fields)});
    battery_record(self->task->checks, fields[0], fields[1]);
    return sound;
}

// Returns whether the worker can go on to the jobs.
static bool run_battery(worker *self)
{
    const battery_check *check = battery_next(self->task->checks);
    self->simulates = check && check->simulated;
    while (check && check->simulated == self->simulates) {
        const battery_check first = *check;
        self->point = point_copy(self->arena, first.point);
        error unprepared;
        if (error_catch(prepare, self, &unprepared) && unprepared.kind == ERROR_REJECT) {
            unprepared.kind = ERROR_FAIL; // the input is the case's own
        }
        for (; check && check->point == first.point && check->simulated == first.simulated;
             check = battery_next(self->task->checks)) {
            if (!check_slot(self, check->row, &unprepared)) {
                return false;
            }
        }
        hx_arena_free(self->point.arena);
    }
    return !check && !self->simulates;
}

void worker_main(const int pipe, void *argument)
{
    // Keeps freed memory, since faulting gigabytes in again for every row takes longer than the
    // rows.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);

    worker self = {.task = argument, .pipe = pipe, .arena = hx_arena_new(NULL)};
    self.devices = hx_alloc(self.arena, self.task->run->devices.count, sizeof *self.devices);
    const case_plan *part = self.task->part;
    size_t index = run_battery(&self) ? self.task->first_job : part->job_count;
    while (index < part->job_count && run_point(&self, index)) {
        index = plan_point_end(part, index);
    }
    message_send(pipe, MESSAGE_GOODBYE, &(strings){0});
}
