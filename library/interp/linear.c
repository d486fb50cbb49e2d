// Linear interpolation: the routes that suit a field, and the launches of kernels/linear.cl.
#include "layout.h"
#include "schemes.h"

#include <string.h>

#define GROUP 128U
// As in the kernels: the points of a sweep's piece, and the most pieces in a segment.
#define PIECE 16U
#define MOST_PIECES 1024U
// For each compute unit, the points at which a sweep repays its launch.
#define LEAST_SWEPT 16384U
// Samples for each point, past which no order lets points share enough of them.
#define SPARSE 9U

// Those that the form has no use for are NULL.
typedef struct linear_kernels {
    hx_kernel *plain;
    hx_kernel *pack_faces;
    hx_kernel *faces;
    hx_kernel *pack_blocks;
    hx_kernel *tiles;
    hx_kernel *order;
} linear_kernels;

// As in kernels/job.cl.
typedef enum path_source {
    PATHS_AS_SCATTERED,
    PATHS_FROM_SAMPLES,
    PATHS_FROM_BLOCKS
} path_source;

// What the kernels know of a field apart from its sizes. As a program's key, HK_LAYOUT_AUTO stands
// for every form with those dimensions and channels.
typedef struct form {
    uint8_t dims, channels, boundary, layout;
    uint8_t paths; // a path_source
    bool sweeps;   // may order trajectories
} form;

static form form_of(const hx_device *device, const hk_field *field)
{
    const double share = layout_share_of_cache(device, field);
    const bool wide = field->channels == 4;
    const bool faces = field->layout >= HK_LAYOUT_FACES;
    // Trajectories gain nothing from another form while the cache holds the faces with ease.
    const bool small = faces && share < (wide ? 0.075 : 0.05);
    form made = {.dims = (uint8_t)field->dims,
                 .channels = (uint8_t)field->channels,
                 .boundary = (uint8_t)field->boundary,
                 .layout = (uint8_t)field->layout,
                 .sweeps = wide && field->layout == HK_LAYOUT_CELLS && share > 0.85};
    if (!small && (wide ? layout_has_bricks(field) : layout_has_blocks(field))) {
        made.paths = PATHS_FROM_BLOCKS;
    } else if (!small && wide && (!faces || share < 1)) {
        made.paths = PATHS_FROM_SAMPLES;
    }
    return made;
}

static hx_kernel *kernel_if(const bool wanted, hx_program *program, const char *name)
{
    return wanted ? hx_program_kernel(program, name) : NULL;
}

static void *set_up(hx_arena *arena, hx_device *device, const uint64_t key)
{
    form fixed;
    memcpy(&fixed, &key, sizeof fixed);
    const bool all = fixed.layout == HK_LAYOUT_AUTO;
    const char *defines = all ? ""
                              : hx_format(arena, " BOUNDARY=%u LAYOUT=%u PATHS=%u SWEEPS=%u",
                                          fixed.boundary, fixed.layout, fixed.paths, fixed.sweeps);
    hx_program *program = hx_program_load(device, "library/interp/kernels/linear.cl",
                                          "DIMS=%u CHANNELS=%u GROUP=%u%s", fixed.dims,
                                          fixed.channels, GROUP, defines);
    const bool solid = fixed.dims == 3;
    const bool faces = all || fixed.layout >= HK_LAYOUT_FACES;
    linear_kernels *kernels = hx_alloc(arena, 1, sizeof *kernels);
    *kernels = (linear_kernels){
        .plain = kernel_if(all, program, "interp_plain"),
        .pack_faces = kernel_if(faces, program, "interp_pack_faces"),
        .faces = kernel_if(faces, program, "interp_faces"),
        .pack_blocks = kernel_if(solid, program, "interp_pack_blocks"),
        .tiles = kernel_if(solid && fixed.layout < HK_LAYOUT_FACES, program, "interp_tiles"),
        .order =
            kernel_if(all ? solid && fixed.channels == 4 : fixed.sweeps, program, "interp_order"),
    };
    return kernels;
}

static const linear_kernels *kernels_for(hx_device *device, const hk_field *field, form fixed)
{
    if (!field_has_own_program(device, field) || field->layout == HK_LAYOUT_PLAIN) {
        fixed = (form){.dims = fixed.dims, .channels = fixed.channels};
    }
    uint64_t key = 0;
    memcpy(&key, &fixed, sizeof fixed);
    return call_state(device, set_up, key);
}

static hx_arg blocks_argument(const hk_field *field)
{
    const layout_shape shape = layout_shape_of(field);
    const uint32_t blocks[4] = {(uint32_t)shape.texels, (uint32_t)shape.row, (uint32_t)shape.layer,
                                field->layout};
    return hx_arg_value(blocks, sizeof blocks);
}

void linear_prepare(hx_device *device, const hk_field *field, const hx_buffer *prepared)
{
    const hx_arg samples = hx_arg_buffer(field_samples(device, field));
    const linear_kernels *kernels = kernels_for(device, field, form_of(device, field));
    const layout_shape shape = layout_shape_of(field);
    if (shape.texels > 0) {
        HX_LAUNCH(kernels->pack_blocks, hx_shape_cover(shape.texels, GROUP), samples,
                  field_size_argument(field), hx_arg_buffer(prepared),
                  hx_arg_u32((uint32_t)shape.texels), blocks_argument(field));
    }
    if (shape.faces > 0) {
        HX_LAUNCH(kernels->pack_faces, hx_shape_cover(shape.faces * field->channels, GROUP),
                  samples, field_size_argument(field), hx_arg_buffer(prepared),
                  hx_arg_u32((uint32_t)shape.faces), blocks_argument(field));
    }
}

// Launches the look at the points that may order them, and widens `shape` to whole segments.
static const hx_buffer *order_paths(hx_device *device, hx_kernel *kernel, const hk_field *field,
                                    const sampling *job, hx_shape *shape)
{
    const uint64_t most_groups = MOST_PIECES * PIECE / GROUP;
    const uint64_t segments = (shape->groups + most_groups - 1) / most_groups;
    const uint64_t groups = (shape->groups + segments - 1) / segments;
    const uint32_t pieces = (uint32_t)groups * GROUP / PIECE;
    const hx_buffer *order = hx_buffer_scratch(device, (1 + segments * pieces) * sizeof(uint32_t));
    HX_LAUNCH(kernel, hx_shape_groups(segments, GROUP), hx_arg_buffer(job->points),
              hx_arg_u32(job->count), hx_arg_u32(field->boundary), hx_arg_u32(pieces),
              hx_arg_buffer(order));
    shape->groups = segments * groups;
    return order;
}

void linear_sample(hx_device *device, const hk_field *field, const sampling *job)
{
    const hx_arg samples = hx_arg_buffer(field_samples(device, field));
    const form made = form_of(device, field);
    const linear_kernels *kernels = kernels_for(device, field, made);
    hx_shape shape = hx_shape_cover(job->count, GROUP);
    if (field->layout == HK_LAYOUT_PLAIN) {
        HX_LAUNCH(kernels->plain, shape, samples, field_size_argument(field),
                  hx_arg_buffer(job->points), hx_arg_u32(job->count), hx_arg_buffer(job->values));
        return;
    }
    const bool faces = field->layout >= HK_LAYOUT_FACES;
    const bool wide = field->channels == 4;
    const uint32_t units = hx_device_describe(device)->compute_units;
    const bool sparse = wide && faces && layout_share_of_cache(device, field) > 1 &&
                        field_check(field) / SPARSE > job->count;
    // A prefetch is about as far ahead as the device holds work items.
    const uint32_t plan[4] = {!sparse, made.paths, units * (wide ? 1536 : 2304), 0};
    const hx_buffer *order = made.sweeps && !sparse && job->count / LEAST_SWEPT >= units
                                 ? order_paths(device, kernels->order, field, job, &shape)
                                 : NULL;
    HX_LAUNCH(faces ? kernels->faces : kernels->tiles, shape, samples, field_size_argument(field),
              hx_arg_buffer(job->points), hx_arg_u32(job->count), hx_arg_buffer(job->values),
              hx_arg_buffer(job->prepared), blocks_argument(field), hx_arg_value(plan, sizeof plan),
              hx_arg_buffer(order));
}
