// The interpolation case: its parameters, presets, metrics and variants.
#include "battery.h"
#include "measure.h"
#include "problem.h"
#include "variants.h"

#define KERNELS "cases/interp/kernels/"

static const hx_parameter parameters[] = {
    {.name = "field", .summary = "smooth, coulomb, or an --input file's name", .quick = "smooth"},
    {.name = "dataset",
     .summary = "which of a file's data sets, from 0",
     .quick = "0",
     .max = INTERP_MAX_DATASETS - 1},
    {.name = "grid", .summary = "samples along each axis: 64, or 48x32x20", .quick = "64"},
    {.name = "dims", .summary = "dimensions", .quick = "3", .min = 2, .max = 3},
    {.name = "channels",
     .summary = "1: a potential; 4: its force and the potential",
     .quick = "4",
     .choices = "1,4"},
    {.name = "boundary",
     .summary = "what lies beyond the grid",
     .quick = "repeat",
     .choices = "repeat,clamp"},
    {.name = "order",
     .summary = "of the points: random, a jittered raster scan, or short trajectories",
     .quick = "random",
     .choices = "random,ordered,walk"},
    {.name = "n",
     .summary = "points",
     .quick = "2^15",
     .full = "2^22",
     .min = 1,
     .max = UINT64_C(1) << 30},
    {0},
};

static const char *const quick_sweeps[] = {"grid=64,32,16", "field=coulomb grid=64", NULL};

static const char *const full_sweeps[] = {
    "grid=64,256 order=random,ordered n=2^24",
    "grid=16,32,128 n=2^18 variant=hardware,model8,buffer,packed,tetrahedral,tricubic",
    "order=walk variant=hardware,buffer,packed",
    "channels=1 variant=hardware,buffer,packed",
    "field=coulomb grid=100 boundary=clamp",
    "dims=2 grid=256",
    NULL,
};

static const hx_metric metrics[] = {
    {"scheme", "what the variant computes, and is judged against", HX_SHOW_NEVER},
    {"max_error", "against the scheme in double precision, over the field's largest magnitude",
     HX_SHOW_LARGEST},
    {"rms_error", "the same, as a root mean square", HX_SHOW_NEVER},
    {"error_bound", "the derived bound that max_error must keep", HX_SHOW_NEVER},
    {"coordinate_error",
     "of a user's kernel: the part of max_error that no blend in float explains", HX_SHOW_NEVER},
    {"total_error", "against the true field, with the grid's error and the edge cells in it",
     HX_SHOW_LARGEST},
    {"grid_max_error", "the scheme in double precision against the true field", HX_SHOW_LARGEST},
    {"grid_rms_error", "the same, as a root mean square", HX_SHOW_NEVER},
    {"grid_error_source", "analytic, or estimate for a file", HX_SHOW_NEVER},
    {"dominant_error", "the larger root mean square: grid, or filter or rounding", HX_SHOW_NEVER},
    {"force_max_error", "of a finite difference of the potential, over the largest such force",
     HX_SHOW_LARGEST},
    {"force_rms_error", "the same, as a root mean square", HX_SHOW_NEVER},
    {"filter_steps", "steps across a cell; empty for an exact filter", HX_SHOW_NEVER},
    {"filter_rounding", "nearest, down, up, uneven, none, or not linear", HX_SHOW_NEVER},
    {"filter_error", "the largest error between a texel of 0 and a texel of 1", HX_SHOW_NEVER},
    {"model_max_error", "hardware against model8's prediction", HX_SHOW_NEVER},
    {"model_rms_error", "the same, as a root mean square", HX_SHOW_NEVER},
    {"bandwidth_share", "the least bytes that a run moves, a second, over the copy bandwidth",
     HX_SHOW_NEVER},
    {"memory_bytes", "that the field takes on the device", HX_SHOW_LARGEST},
    {"pack_s", "device time to make the packed copy, which is part of setup_s", HX_SHOW_NEVER},
    {0},
};

static const hx_trait traits[] = {
    {"nx", "samples along x"},
    {"ny", "samples along y"},
    {"nz", "samples along z; 1 with dims=2"},
    {"samples", "in the whole grid"},
    {0},
};

static const hx_series series[] = {
    {"line", "the first channel along a line, over the field's largest magnitude",
     "x,reference,value,error"},
    {"staircase", "the start of the sweep from a texel of 0 to a texel of 1", "fraction,value"},
    {"slice", "the largest error in each pixel of the middle plane", "x,y,error"},
    {0},
};

static const hx_variant variants[] = {
    {.name = "hardware",
     .summary = "the device's linear filter",
     .source = KERNELS "texture.cl",
     .run = interp_measure,
     .config = &(const interp_method){INTERP_FILTERED_TEXTURE, INTERP_LINEAR, true}},
    {.name = "model8",
     .summary = "a software model of a filter with 8-bit weights",
     .source = KERNELS "buffer.cl",
     .run = interp_measure,
     .config = &(const interp_method){INTERP_BUFFER, INTERP_LINEAR, true}},
    {.name = "nearest8",
     .summary = "eight unfiltered texture reads, blended in float",
     .source = KERNELS "texture.cl",
     .run = interp_measure,
     .config = &(const interp_method){INTERP_UNFILTERED_TEXTURE, INTERP_LINEAR, false}},
    {.name = "buffer",
     .summary = "eight reads from a plain buffer, blended in float",
     .source = KERNELS "buffer.cl",
     .run = interp_measure,
     .config = &(const interp_method){INTERP_BUFFER, INTERP_LINEAR, false}},
    {.name = "packed",
     .summary = "trilinear in float, from a copy with each cell's corners side by side",
     .source = "library/interp/kernels/packed.cl",
     .run = interp_measure,
     .config = &(const interp_method){INTERP_LIBRARY, INTERP_LINEAR, false}},
    {.name = "tetrahedral",
     .summary = "four corners of the cell; three with dims=2",
     .source = KERNELS "buffer.cl",
     .run = interp_measure,
     .config = &(const interp_method){INTERP_BUFFER, INTERP_SIMPLEX, false}},
    {.name = "tricubic",
     .summary = "Catmull-Rom over 64 samples; bicubic with dims=2",
     .source = KERNELS "buffer.cl",
     .run = interp_measure,
     .config = &(const interp_method){INTERP_BUFFER, INTERP_CUBIC, false}},
    {0},
};

static const hx_input input = {
    .formats = "Gaussian cube, OpenDX, XSF, VASP, MRC, npy grids, colour tables",
    .parameter = "field",
    .sweep = "dims= boundary=",
    .decides = "grid",
    .recognises = interp_grid_recognises,
    .inspect = interp_grid_inspect,
};

const hx_case interp_case = {
    .version = HX_INTERFACE_VERSION,
    .name = "interp",
    .question = "How wrong is the texture unit's linear filter, and what does the cure cost?",
    .rate_unit = "points/s",
    .parameters = parameters,
    .quick_sweeps = quick_sweeps,
    .full_sweeps = full_sweeps,
    .metrics = metrics,
    .series = series,
    .variants = variants,
    .baselines = "hardware,buffer",
    .input = &input,
    .validate = interp_problem_validate,
    .prepare = interp_problem_prepare,
    .remark = interp_remark,
    .survey = interp_survey,
    .battery = interp_battery,
    .traits = traits,
    .supported_by_default = "dims=2,3 channels=1,4 boundary=repeat,clamp",
};
