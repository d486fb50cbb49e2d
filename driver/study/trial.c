// One row of a study: bind, compile, check, time, and check again with another seed.
#include "case.h"

#include "check.h"
#include "core/error.h"
#include "core/hash.h"
#include "driver/plan/point.h"
#include "execution.h"
#include "inputs.h"
#include "problem.h"

#include <math.h>
#include <string.h>

// Oclgrind keeps about 50 bytes for each byte of memory that it watches.
#define MAX_SIMULATED_BYTES ((size_t)32 << 20)

// What `prepare` hands out is const, and the problem is not.
typedef struct prepared_study {
    problem *posed;
} prepared_study;

typedef struct job {
    execution launches;
    const recipe *from;
    const numbers *truths; // NULL while races are looked for
    output_errors errors;
    uint64_t results[2]; // hashes of the first and of the latest checked outputs
    size_t checks;
    size_t saved; // the slot that is being written
} job;

typedef struct preparation {
    const hx_point *point;
    prepared_study *made;
} preparation;

static void open_problem(void *argument)
{
    const preparation *self = argument;
    const hx_point *point = self->point;
    const study_case *study = case_as_study(point->study);
    self->made->posed = problem_open(point->arena, study->file, &point->values,
                                     inputs_follow_seed(study->file) ? point->seed : study->seed);
}

// A bad file is for the run's own points to report, as bad input.
const void *trial_prepare_study(hx_point *point)
{
    preparation self = {point, hx_alloc(point->arena, 1, sizeof *self.made)};
    error caught;
    if (error_catch(open_problem, &self, &caught)) {
        caught.kind = point->hard && caught.kind == ERROR_REJECT ? ERROR_SKIP : caught.kind;
        error_raise(&caught);
    }
    return self.made;
}

static void reset(void *state)
{
    execution_reset(&((const job *)state)->launches);
}

static void run(void *state)
{
    execution_run(&((const job *)state)->launches);
}

static void check(void *state)
{
    job *self = state;
    const layout *names = &self->launches.bound->names;
    uint64_t hash = 0;
    for (size_t i = 0; self->truths && i < names->study->array_count; i++) {
        if (self->truths[i].data) {
            hx_arena *arena = self->launches.arena;
            hx_buffer *output = self->launches.buffers[i];
            const void *actual = hx_buffer_fetch(output);
            const tolerance allowed = check_tolerance(arena, names, self->from, &names->slots[i]);
            check_output(arena, &names->slots[i], &self->truths[i], actual, &allowed,
                         &self->errors);
            hash = hx_random(hash, hash_bytes(actual, hx_buffer_bytes(output)));
        }
    }
    self->results[self->checks++ > 0] = hash;
}

static double work_of(const layout *point)
{
    const setting *line = &point->study->work;
    double largest = 0;
    for (size_t i = 0; i < point->slot_count; i++) {
        largest = fmax(largest, (double)point->slots[i].count);
    }
    const double work = line->key
                            ? (double)expression_value(line->where, line->value, point->scope).value
                            : largest;
    if (work <= 0) {
        setting_reject(line, "the work is %g, but must be above 0", work);
    }
    return work;
}

// Atomics can give sums in any order, which a few equal results do not rule out.
static bool repeats(const job *self)
{
    const binding *bound = self->launches.bound;
    bool atomics = false;
    bool fractions = false;
    for (size_t p = 0; p < bound->pass_count; p++) {
        atomics = atomics || bound->passes[p].kernel->atomics;
    }
    for (size_t i = 0; i < bound->names.study->array_count; i++) {
        fractions = fractions || (self->truths[i].data && type_is_real(bound->names.slots[i].type));
    }
    return self->results[0] == self->results[1] && !(atomics && fractions);
}

static void write_output(FILE *file, void *state)
{
    const job *self = state;
    const array_slot *array = &self->launches.bound->names.slots[self->saved];
    hx_npy output = {.dimensions = array->dimensions, .count = array->count};
    memcpy(output.shape, array->shape, sizeof output.shape);
    numbers values = {array->type, array->count,
                      hx_buffer_fetch(self->launches.buffers[self->saved])};
    if (values.type.kind == 'B') { // which NumPy lacks
        values = numbers_convert(self->launches.arena, &values, (number_type){'f', 4}, "", "");
    }
    output.kind = values.type.kind;
    output.element_bytes = values.type.bytes;
    output.data = values.data;
    hx_npy_write(file, &output);
}

static void report(hx_trial *trial, job *self)
{
    hx_trial_metric(trial, "max_error", self->errors.largest);
    hx_trial_metric(trial, "rms_error", self->errors.rms);
    hx_trial_metric(trial, "absolute_error", self->errors.absolute);
    hx_trial_metric(trial, "ulp_error", self->errors.ulps);
    hx_trial_metric(trial, "scratch_bytes",
                    (double)hx_device_peak_scratch_bytes(self->launches.device));
    hx_trial_metric(trial, "reproducible", repeats(self));
    const study_file *study = self->launches.bound->names.study;
    for (self->saved = 0; self->saved < study->array_count; self->saved++) {
        if (study->arrays[self->saved].truth && self->launches.buffers[self->saved]) {
            const char *name = study->arrays[self->saved].name;
            hx_trial_save(trial, hx_format(self->launches.arena, "%s.npy", name), write_output,
                          self);
        }
    }
}

// The groups that are left out would leave integers unwritten, which a later pass may index with.
static bool hands_on_integers(const binding *bound)
{
    for (size_t p = 1; p < bound->pass_count; p++) {
        const bound_pass *pass = &bound->passes[p];
        for (size_t i = 0; i < pass->kernel->parameter_count; i++) {
            const array_slot *array = &bound->names.slots[pass->arguments[i].slot];
            if (pass->arguments[i].parameter->kind == HX_ARG_BUFFER && array->writable &&
                !type_is_real(array->type) && (!array->shared || array->shared->truth)) {
                return true;
            }
        }
    }
    return false;
}

static void require_simulation(const hx_device_info *device, const binding *bound)
{
    if (!strstr(device->name, "Oclgrind")) {
        hx_skip("the point is for Oclgrind");
    }
    uint64_t bytes = 0;
    for (size_t i = 0; i < bound->names.slot_count; i++) {
        bytes += bound->names.slots[i].count * bound->names.slots[i].type.bytes;
    }
    if (bytes > MAX_SIMULATED_BYTES) {
        hx_skip("Oclgrind is given at most %zu MiB of arrays", MAX_SIMULATED_BYTES >> 20);
    }
}

void trial_run_study(hx_trial *trial, const void *prepared)
{
    problem *posed = ((const prepared_study *)prepared)->posed;
    const study_variant *variant = hx_trial_variant(trial)->config;
    hx_arena *arena = hx_trial_arena(trial);
    hx_device *device = hx_trial_device(trial);
    const hx_device_info *info = hx_device_describe(device);
    const binding bound =
        binding_make(arena, &posed->point, variant->from, &variant->chosen, info->compute_units);
    if (bound.ruled_out) {
        hx_skip("needs %s", bound.ruled_out);
    }
    const char *hard = hx_point_hard(hx_trial_point(trial));
    const bool races = hard && strcmp(hard, STUDY_RACES) == 0;
    job self = {.from = variant->from};
    if (races) {
        require_simulation(info, &bound);
    } else {
        self.truths = problem_truths(posed, 0, arena, device);
    }
    const bool reseeds = !hard && inputs_follow_seed(posed->point.study);
    const numbers *other_truths = reseeds ? problem_truths(posed, 1, arena, device) : NULL;
    const numbers *inputs = problem_inputs(posed, 0);

    hx_trial_begin_setup(trial);
    self.launches = execution_open(arena, device, &bound, races && !hands_on_integers(&bound));
    self.launches.simulated = races;
    execution_load(&self.launches, inputs);
    const hx_work work = {.state = &self,
                          .reset = self.launches.restores ? reset : NULL,
                          .run = run,
                          .check = check,
                          .items = work_of(&posed->point)};
    hx_trial_measure(trial, &work);
    if (!hard) {
        report(trial, &self);
    }
    if (reseeds) {
        self.truths = other_truths;
        execution_load(&self.launches, problem_inputs(posed, 1));
        hx_trial_check(trial, &work, "with another seed's inputs in the same buffers");
    }
}
