// The supervisor never touches a GPU API, so it can always fork another worker.
#include "supervisor.h"

#include "driver/base/child.h"
#include "driver/base/host.h"
#include "message.h"
#include "replay.h"
#include "rows.h"
#include "worker.h"

#include <inttypes.h>
#include <string.h>

static const char *const statuses[] = {"ok", "inexact", "skipped", "failed", "crashed", "timeout"};

typedef struct supervisor {
    const plan *run;
    const case_plan *part;
    run_folder *folder;
    progress *shown;
    tally *totals;
    case_rows *rows;
    battery checks;
    size_t next;     // the first job without a row
    hx_arena *arena; // lasts for one point
    strings values;  // of that point
    bool prepared;   // the worker is past its `prepare`
    map *printed;    // the faults of an input or in the battery, which many rows repeat
    double deadline;
    size_t (*counts)[HX_COUNT(statuses)]; // of the rows made now, for each device and then the host
} supervisor;

static const hx_point *current_point(const supervisor *self)
{
    return self->part->jobs[self->next].point;
}

static const slot *current_slot(const supervisor *self)
{
    return self->part->jobs[self->next].row;
}

static bool finished(const supervisor *self)
{
    return self->next == self->part->job_count;
}

static const char *describe_job(const supervisor *self)
{
    const slot *row = current_slot(self);
    return hx_format(self->arena, "%s %s on %s, %s", self->part->study->name, row->variant->name,
                     row->device ? device_selector(self->arena, row->device) : "cpu",
                     point_label(self->arena, self->part->study, &self->values));
}

static void begin_point(supervisor *self)
{
    if (self->arena) {
        hx_arena_free(self->arena);
    }
    self->arena = hx_arena_new(NULL);
    self->values = finished(self) ? (strings){0} : current_point(self)->values;
    self->prepared = false;
    rows_begin_point(self->rows);
}

// The time limit applies to each preparation and to each variant.
static void begin_step(supervisor *self)
{
    self->deadline = host_seconds() + self->run->asked->timeout;
    const hx_case *study = self->part->study;
    const battery_check *check = battery_next(&self->checks);
    if (check) {
        progress_show(self->shown,
                      hx_format(self->arena, "%s %s: %s, check %zu of %zu", study->name,
                                check->row->variant->name, check->simulated ? "races" : "battery",
                                self->checks.next + 1, self->checks.count));
    } else if (!finished(self)) {
        progress_show(self->shown, self->prepared
                                       ? describe_job(self)
                                       : hx_format(self->arena, "%s: preparing %s", study->name,
                                                   point_label(self->arena, study, &self->values)));
    }
}

static void report_problem(supervisor *self, const strings *fields, const bool bad_input)
{
    const char *detail = fields->items[ROW_DETAIL];
    progress_clear(self->shown);
    const bool repeated =
        battery_verdict_of(&self->checks, current_slot(self))->status &&
        (*map_at(self->printed, hx_format(self->arena, "%s\n%s", current_slot(self)->variant->name,
                                          detail)))++ > 0;
    if (repeated) {
        return;
    }
    if (!bad_input) {
        fprintf(stderr, "harness: %s: %s: %s\n  replay: %s\n", fields->items[ROW_STATUS],
                describe_job(self), detail,
                replay_command(self->arena, self->run, &self->part->jobs[self->next]));
    } else if ((*map_at(self->printed, detail))++ == 0) {
        fprintf(stderr, "harness: %s\n", detail);
    }
}

// CASE.csv does not say whose fault a failure was, so run.csv does, for --resume's exit status.
static const char *bad_input_key(hx_arena *arena, const char *detail)
{
    return hx_format(arena, "bad_input.%016" PRIx64, facts_hash(0, record_clean(arena, detail)));
}

// Returns whether the row went wrong.
static bool count_row(tally *totals, const bool timed, const char *status, const bool bad_input)
{
    if (timed) {
        totals->timed++;
    } else if (strcmp(status, "skipped") != 0) {
        *(bad_input ? &totals->bad_input : &totals->wrong) += 1;
        return true;
    }
    return false;
}

static void advance(supervisor *self)
{
    const size_t point_end = plan_point_end(self->part, self->next);
    if (++self->next == point_end) {
        begin_point(self);
    }
}

static void recall_job(supervisor *self, const raw_row *row)
{
    rows_recall(self->rows, current_slot(self), row->status, row->rate);
    const char *cause = facts_get(&self->folder->facts, bad_input_key(self->arena, row->detail));
    count_row(self->totals, row->samples.length > 0, row->status, cause[0] != '\0');
    advance(self);
}

static void finish_job(supervisor *self, const strings *fields, const bool bad_input)
{
    if (bad_input) {
        const char *detail = fields->items[ROW_DETAIL];
        folder_fact(self->folder, bad_input_key(self->arena, detail), detail);
    }
    rows_add(self->rows, current_slot(self), &self->values, fields);
    const bool timed = row_is_timed(fields);
    const char *status = fields->items[ROW_STATUS];
    const device_list *devices = &self->run->devices;
    const device_entry *device = current_slot(self)->device;
    size_t *counts = self->counts[device ? (size_t)(device - devices->items) : devices->count];
    for (size_t i = 0; i < HX_COUNT(statuses); i++) {
        counts[i] += strcmp(status, statuses[i]) == 0;
    }
    progress_advance(self->shown);
    if (count_row(self->totals, timed, status, bad_input)) {
        report_problem(self, fields, bad_input);
    }
    advance(self);
}

// Gives the current job a row that its worker could not; all of the point's, if it was preparing.
static void record_loss(supervisor *self, const char *status, const char *cause)
{
    if (battery_next(&self->checks)) {
        battery_record(&self->checks, status, cause);
        return;
    }
    const size_t end = self->prepared ? self->next + 1 : plan_point_end(self->part, self->next);
    const char *fields[] = {
        status, hx_format(self->arena, "%s%s", cause,
                          self->prepared ? "" : " while preparing the input and reference")};
    while (self->next < end) {
        finish_job(self, &(strings){fields, HX_COUNT(fields)}, false);
    }
}

static void handle(supervisor *self, const message *received)
{
    const strings *fields = &received->fields;
    if (received->kind == MESSAGE_SERIES) {
        rows_add_series(self->rows, current_slot(self), &self->values, fields);
    } else if (received->kind == MESSAGE_FACT) {
        folder_fact(self->folder, fields->items[0], fields->items[1]);
    } else if (received->kind == MESSAGE_NO_ROOM) {
        progress_clear(self->shown);
        hx_skip("%s; the rows before are kept", fields->items[0]);
    } else if (received->kind == MESSAGE_CHECKED) {
        battery_record(&self->checks, fields->items[ROW_STATUS], fields->items[ROW_DETAIL]);
        begin_step(self);
    } else if (received->kind == MESSAGE_PREPARED) {
        self->values = *fields;
        self->prepared = true;
        begin_step(self);
    } else {
        finish_job(self, fields, received->kind == MESSAGE_BAD_ROW);
        begin_step(self);
    }
}

// Returns CHILD_MESSAGE once the worker has said goodbye, or else what cut it short.
static child_event follow(supervisor *self, const child *worker)
{
    for (;;) {
        void *bytes = NULL;
        size_t count = 0;
        const child_event event =
            child_receive(self->arena, worker, self->deadline - host_seconds(), &bytes, &count);
        if (event != CHILD_MESSAGE) {
            return event;
        }
        const message received = message_decode(self->arena, bytes, count);
        if (received.kind == MESSAGE_GOODBYE) {
            // Lets it end by itself, so that a tool that watches it can finish its report.
            child_receive(self->arena, worker, self->deadline - host_seconds(), &bytes, &count);
            return CHILD_MESSAGE;
        }
        handle(self, &received);
    }
}

static void run_worker(supervisor *self)
{
    assignment task = {self->run, self->part, &self->checks, self->next, self->folder->outputs};
    self->prepared = false;
    begin_step(self);
    const child worker = child_start(worker_main, &task);
    const child_event event = follow(self, &worker);
    const char *end = child_stop(self->arena, &worker);
    if (event == CHILD_INTERRUPTED) {
        self->totals->interrupted = true;
    } else if (event == CHILD_SILENT && !finished(self)) {
        record_loss(self, "timeout",
                    hx_format(self->arena, "no result within --timeout %g seconds",
                              self->run->asked->timeout));
    } else if (event == CHILD_ENDED && !finished(self)) {
        record_loss(self, "crashed", hx_format(self->arena, "the worker %s", end));
    }
}

static void log_devices(hx_arena *arena, const supervisor *self)
{
    const device_list *devices = &self->run->devices;
    for (size_t d = 0; d <= devices->count; d++) {
        strings parts = {0};
        for (size_t i = 0; i < HX_COUNT(statuses); i++) {
            if (self->counts[d][i]) {
                strings_add(arena, &parts,
                            hx_format(arena, "%zu %s", self->counts[d][i], statuses[i]));
            }
        }
        if (parts.count) {
            const char *device =
                d < devices->count ? device_selector(arena, &devices->items[d]) : "cpu";
            progress_log(self->shown, hx_format(arena, "%s on %s: %s", self->part->study->name,
                                                device, strings_join(arena, &parts, ", ")));
        }
    }
}

void supervise_case(const plan *run, const case_plan *part, const raw_case *earlier,
                    run_folder *folder, progress *shown, tally *totals)
{
    hx_arena *arena = hx_arena_new(NULL);
    supervisor self = {run, part, folder, shown, totals, .rows = rows_open(arena, folder, part)};
    self.printed = map_new(arena);
    self.counts = hx_alloc(arena, run->devices.count + 1, sizeof *self.counts);
    begin_point(&self);
    for (size_t i = 0; i < earlier->row_count; i++) {
        recall_job(&self, &earlier->rows[i]);
    }
    self.checks = battery_plan(arena, run, part, self.next);
    while (!finished(&self) && !totals->interrupted) {
        run_worker(&self);
    }
    progress_clear(shown);
    log_devices(arena, &self);
    hx_arena_free(self.arena);
    hx_arena_free(arena);
}
