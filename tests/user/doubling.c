// A loaded case that takes users' kernels.
#include <harness.h>

#define COUNT 100U

typedef struct job {
    hx_user *user;
    hx_buffer *out;
    uint32_t count;
} job;

static void launch(void *state)
{
    const job *self = state;
    HX_USER_LAUNCH(self->user, "doubled", hx_arg_buffer(self->out), hx_arg_u32(self->count));
}

static void check(void *state)
{
    const job *self = state;
    uint32_t expected[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        expected[i] = 2 * i;
    }
    hx_expect_u32("out", expected, hx_buffer_fetch(self->out), self->count);
    if (self->count < COUNT) {
        hx_user_expect_unwritten("out", self->out, self->count, sizeof(uint32_t));
    }
}

static void run_user(hx_trial *trial, const void *prepared)
{
    (void)prepared;
    job self = {hx_user_load(trial, ""),
                hx_buffer_output(hx_trial_device(trial), COUNT * sizeof(uint32_t)), COUNT};
    const hx_work work = {.state = &self, .run = launch, .check = check, .items = COUNT};
    hx_trial_measure(trial, &work);
    self.count--;
    hx_user_recheck(trial, &work, "n = %u", self.count);
}

static void run_nothing(hx_trial *trial, const void *prepared)
{
    (void)trial;
    (void)prepared;
    hx_skip("this case has only users' kernels");
}

HX_EXPORT_CASE(.name = "doubling", .question = "Can a loaded case take a kernel?",
               .rate_unit = "items/s",
               .variants = (const hx_variant[]){{.name = "none", .run = run_nothing}, {0}});

const hx_contract hx_loaded_contract = {
    .study = &hx_loaded_case,
    .entries =
        (const hx_entry[]){{"doubled", "Writes 2 * i.", "global uint *out, uint n", .items = "n"},
                           {0}},
    .run = run_user,
};
