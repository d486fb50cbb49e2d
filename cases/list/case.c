// The list case: ways to build linked lists on a device, and what the lists are like to use.
#include "battery.h"
#include "shared/keys.h"
#include "variants.h"

static const hx_parameter parameters[] = {
    {.name = "n",
     .summary = "nodes in all lists together",
     .quick = "2^14",
     .full = "2^26",
     .min = 1,
     .max = 1U << 29},
    {.name = "lists",
     .summary = "number of lists",
     .quick = "1,16,256,4096",
     .full = "1,16,4096,2^16,2^20,2^24",
     .min = 1,
     .max = 1U << 28},
    {.name = "keys",
     .summary = "how the nodes are spread over the lists",
     .quick = "uniform",
     .choices = SHARED_KEY_CHOICES},
    {.name = "study",
     .summary = "`build` leaves out traversal, ranking and search",
     .quick = "all",
     .choices = "all,build"},
    {.name = "heap",
     .summary = "bytes in the device heap of `malloc`; CUDA's own default is 2^23",
     .quick = "2^30",
     .min = 1U << 22,
     .max = UINT64_C(1) << 40},
    {0},
};

// The host's walks take most of the time, so only the fast variants run at the largest size.
static const char *const full_sweeps[] = {
    "n=2^24 lists=1,64,4096,2^20",
    "study=build variant=exchange,aggregated,direct,cub",
    NULL,
};

static const hx_metric metrics[] = {
    {"rounds", "pairwise: rounds of joining", HX_SHOW_LARGEST},
    {"passes",
     "aggregated: launches; more than 1 if it tries a partition or the heads overflow the cache",
     HX_SHOW_NEVER},
    {"bandwidth_share", "share of the copy bandwidth, counting the least bytes that a node needs",
     HX_SHOW_NEVER},
    {"failed_allocations", "malloc: requests that the device heap refused", HX_SHOW_NEVER},
    {"walk_adjacent_rate", "direct: nodes/s traversed, with linked nodes adjacent", HX_SHOW_NEVER},
    {"walk_scattered_rate", "direct: the same, with the nodes at random places", HX_SHOW_NEVER},
    {"walk_array_rate", "direct: the same, in arrays without links", HX_SHOW_NEVER},
    {"rank_adjacent_rate", "direct: nodes/s ranked by pointer jumping, with linked nodes adjacent",
     HX_SHOW_NEVER},
    {"rank_scattered_rate", "direct: the same, with the nodes at random places", HX_SHOW_NEVER},
    {"rank_rounds", "direct: rounds of pointer jumping", HX_SHOW_NEVER},
    {"levels", "skiplist: number of levels", HX_SHOW_NEVER},
    {"search_length", "skiplist: mean length of the lists that were searched", HX_SHOW_NEVER},
    {"search_skiplist_rate", "skiplist: searches/s", HX_SHOW_NEVER},
    {"search_list_rate", "skiplist: searches/s in plain ordered lists of up to 2^15 nodes",
     HX_SHOW_NEVER},
    {"search_array_rate", "skiplist: searches/s in sorted arrays", HX_SHOW_NEVER},
    {0},
};

static const hx_series series[] = {
    {"rates", "each traversal, ranking and search rate with its quartiles",
     "metric,rate,rate_q1,rate_q3"},
    {0},
};

// `cub` runs before `exchange`, so that it is the baseline of that row too.
static const hx_variant variants[] = {
    {.name = "cub",
     .summary = "arrays in place of lists: CUB's radix sort by key, and offsets",
     .source = "cases/list/baselines/cub.cu",
     .place = HX_ON_CUDA,
     .run = list_run_cub},
    {.name = "sort",
     .summary = "arrays in place of lists: our radix sort by key, and offsets",
     .source = "cases/list/kernels/array.cl",
     .run = list_run_sort},
    {.name = "malloc",
     .summary = "nodes from the device heap, linked by pointers",
     .source = "cases/list/kernels/heap.cu",
     .place = HX_ON_CUDA,
     .run = list_run_malloc},
    {.name = "cas",
     .summary = "a node from the pool's counter, pushed by compare-and-swap",
     .source = "cases/list/kernels/push.cl",
     .run = list_run_cas},
    {.name = "exchange",
     .summary = "each node pushed by one atomic exchange",
     .source = "cases/list/kernels/push.cl",
     .run = list_run_exchange},
    {.name = "aggregated",
     .summary = "a group chains its nodes and splices each chain in with one exchange",
     .source = "library/list/kernels/aggregated.cl",
     .run = list_run_aggregated},
    {.name = "pairwise",
     .summary = "known members, joined in log2 n rounds",
     .source = "cases/list/kernels/known.cl",
     .run = list_run_pairwise},
    {.name = "direct",
     .summary = "known members, links written straight out; also times traversal and ranking",
     .source = "cases/list/kernels/known.cl",
     .run = list_run_direct},
    {.name = "skiplist",
     .summary = "lock-free insertion into ordered skip lists; also times search",
     .source = "cases/list/kernels/skiplist.cl",
     .run = list_run_skiplist},
    {0},
};

static const hx_trait traits[] = {{"longest", "nodes in the longest list"}, {0}};

const hx_case list_case = {
    .version = HX_INTERFACE_VERSION,
    .name = "list",
    .question = "How fast can linked lists be built in a preallocated pool, with indices as links?",
    .rate_unit = "nodes/s",
    .parameters = parameters,
    .full_sweeps = full_sweeps,
    .metrics = metrics,
    .series = series,
    .variants = variants,
    .baselines = "cub,exchange",
    .prepare = list_prepare,
    .remark = list_remark,
    .survey = list_survey,
    .battery = list_battery,
    .traits = traits,
};
