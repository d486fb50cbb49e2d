// Linear interpolation from a copy in which each sample stands beside its neighbour along x.
//
//     ./harness interp --kernel examples/kernels/interp.cl -D GROUP_SIZE=64,256

#define PACKED_BYTES (2 * nx * ny * nz * sizeof(TEXEL))

// Applies the boundary.
uint fold(int index, int size)
{
    return REPEAT ? (index % size + size) % size : clamp(index, 0, size - 1);
}

kernel void interp_pack(global const TEXEL *field, global TEXEL *packed, uint nx, uint ny, uint nz)
{
    const size_t i = get_global_id(0);
    if (i < (size_t)nx * ny * nz) {
        const uint x = i % nx;
        packed[2 * i] = field[i];
        packed[2 * i + 1] = field[i - x + fold(x + 1, nx)];
    }
}

// `cell` and `t` are the sample before the point along each axis, and the way on from there.
TEXEL along_x(global const TEXEL *packed, int4 size, int4 cell, float4 t)
{
    const size_t row = (size_t)fold(cell.z, size.z) * size.y + fold(cell.y, size.y);
    global const TEXEL *pair = packed + 2 * (row * size.x + fold(cell.x, size.x));
    return mix(pair[0], pair[1], REPEAT || cell.x >= 0 ? t.x : 0.0f);
}

TEXEL in_plane(global const TEXEL *packed, int4 size, int4 cell, float4 t)
{
    return mix(along_x(packed, size, cell, t), along_x(packed, size, cell + (int4)(0, 1, 0, 0), t),
               t.y);
}

kernel void interp(global const TEXEL *packed, global const POINT *points, global TEXEL *values,
                   uint n, uint nx, uint ny, uint nz)
{
    const size_t i = get_global_id(0);
    if (i >= n) {
        return;
    }
#if DIMS == 3
    const float4 point = (float4)(points[i].xyz, 0.5f);
#else
    const float4 point = (float4)(points[i], 0.5f, 0.5f);
#endif
    const int4 size = (int4)(nx, ny, nz, 1);
    // point * size in float has lost the fraction's low bits. A second fma keeps them.
    const float4 below = floor(fma(point, convert_float4(size), (float4)(-0.5f)));
    const float4 t = fma(point, convert_float4(size), -0.5f - below);
    const int4 cell = convert_int4(below);

    TEXEL value = in_plane(packed, size, cell, t);
#if DIMS == 3
    value = mix(value, in_plane(packed, size, cell + (int4)(0, 0, 1, 0), t), t.z);
#endif
    values[i] = value;
}
