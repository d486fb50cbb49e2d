// The scatter-add case: its parameters, metrics and variants.
#include "battery.h"
#include "input.h"
#include "measure.h"
#include "shared/keys.h"
#include "variants.h"

#define DIRECT "cases/scatter/kernels/direct.cl"
#define LIBRARY "library/scatter/kernels/"

static const hx_parameter parameters[] = {
    {.name = "n",
     .summary = "items",
     .quick = "2^16",
     .full = "2^26",
     .min = 1,
     .max = SCATTER_MAX_ITEMS},
    {.name = "bins",
     .summary = "sums that the keys select among",
     .quick = "4096",
     .min = 1,
     .max = SCATTER_MAX_BINS},
    {.name = "keys",
     .summary = "how the keys are distributed",
     .quick = "uniform",
     .choices = SHARED_KEY_CHOICES},
    {.name = "values",
     .summary =
         "random in [0.5, 1.5), or from 1 to 3 as u32; all ones; or none, to count keys in u32",
     .quick = "random",
     .choices = "random,ones,none"},
    {.name = "type",
     .summary = "of the values and the sums",
     .quick = "f32",
     .choices = "f32,f64,u32,f16,bf16"},
    {.name = "width",
     .summary = "values in an item's row",
     .quick = "1",
     .min = 1,
     .max = SCATTER_MAX_WIDTH},
    {.name = "padding", .summary = "percent of the keys that are -1", .quick = "0", .max = 100},
    {0},
};

// The slow compiles and runs are kept to the points where they show something.
static const char *const quick_sweeps[] = {
    "keys=uniform bins=1,16,256",
    "keys=uniform bins=4096 "
    "variant=racy,atomic,cas,subgroup,private,cached,partition,sort,auto,cub",
    "keys=zipf bins=256,4096 variant=racy,atomic,private,cached,auto,cub",
    NULL,
};

static const char *const full_sweeps[] = {
    "keys=uniform bins=1,16,4096,2^16,2^20,2^24 variant=racy,atomic,private,fixed,auto,cub",
    "keys=uniform bins=1,4096,2^20 variant=cas,subgroup,cached,partition,sort",
    "keys=zipf bins=4096,2^16,2^20,2^24 variant=racy,atomic,cached,fixed,auto,cub",
    NULL,
};

static const hx_metric metrics[] = {
    {"updates_lost", "values that did not reach their bin, counted on ones", HX_SHOW_LARGEST},
    {"lost_share", "updates_lost over the values that were counted", HX_SHOW_NEVER},
    {"rounding_error",
     "a bin's largest error against the exact sum, over its sum of absolute values",
     HX_SHOW_LARGEST},
    {"max_error", "the same, and for racy with its lost updates", HX_SHOW_NEVER},
    {"total_error", "a bin's largest error over its exact sum, for the values as they were read",
     HX_SHOW_LARGEST},
    {"absolute_error", "a bin's largest absolute error against the exact sum", HX_SHOW_NEVER},
    {"distinct_results", "different results among five runs", HX_SHOW_LARGEST},
    {"total", "the sum of the values", HX_SHOW_NEVER},
    {"result_total", "the sum of the bins that the variant gave", HX_SHOW_NEVER},
    {"overflows", "bins whose sum does not fit the type", HX_SHOW_NEVER},
    {"route", "the kernel that auto or fixed chose", HX_SHOW_NEVER},
    {"scratch_bytes", "device memory beyond the items and the sums", HX_SHOW_NEVER},
    {"bandwidth_share", "bytes of keys, values and sums a second, over the copy bandwidth",
     HX_SHOW_NEVER},
    {"padded", "items that were skipped, because their key is -1", HX_SHOW_NEVER},
    {0},
};

static const hx_variant variants[] = {
    {"racy", "a plain +=, which loses updates", DIRECT, HX_ON_DEVICE, scatter_measure,
     &scatter_racy},
    {"atomic", "the device's native atomic add", DIRECT, HX_ON_DEVICE, scatter_measure,
     &scatter_atomic},
    {"cas", "the compare-and-swap loop of portable OpenCL", DIRECT, HX_ON_DEVICE, scatter_measure,
     &scatter_cas},
    {"subgroup", "equal keys in a subgroup share one atomic", LIBRARY "subgroup.cl", HX_ON_DEVICE,
     scatter_measure, &scatter_subgroup},
    {"private", "each group has its own bins in local memory", LIBRARY "private.cl", HX_ON_DEVICE,
     scatter_measure, &scatter_private},
    {"cached", "hot keys in local memory, the rest by atomics", LIBRARY "cached.cl", HX_ON_DEVICE,
     scatter_measure, &scatter_cached},
    {"partition", "items split into ranges of bins that fit local memory", LIBRARY "split.cl",
     HX_ON_DEVICE, scatter_measure, &scatter_partition},
    {"sort", "radix sort and segmented sum; reproducible", LIBRARY "runs.cl", HX_ON_DEVICE,
     scatter_measure, &scatter_sort},
    {"fixed", "fixed point, exact until one rounding; reproducible", LIBRARY "fixed.cl",
     HX_ON_DEVICE, scatter_measure, &scatter_fixed},
    {"auto", "samples the keys and takes the fastest route", LIBRARY "route.cl", HX_ON_DEVICE,
     scatter_measure, &scatter_auto},
    {"cub", "CUB's reduction, histogram, or sort and reduce by key",
     "cases/scatter/baselines/cub.cu", HX_ON_CUDA, scatter_measure, &scatter_cub},
    {0},
};

const hx_case scatter_case = {
    .version = HX_INTERFACE_VERSION,
    .name = "scatter",
    .question = "What does a parallel out[k[i]] += a[i] lose, and what does the cure cost?",
    .rate_unit = "items/s",
    .parameters = parameters,
    .quick_sweeps = quick_sweeps,
    .full_sweeps = full_sweeps,
    .metrics = metrics,
    .variants = variants,
    .baselines = "cub,atomic",
    .input = &scatter_input,
    .validate = scatter_validate,
    .prepare = scatter_prepare,
    .remark = scatter_remark,
    .survey = scatter_survey,
    .battery = scatter_battery,
    .supported_by_default = "type=f32,f64,u32 width=1 padding=0",
};
