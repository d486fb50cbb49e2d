// Right: the position is rounded to float, which is a bounded error.

int fold(int index, int size)
{
    return REPEAT ? (index % size + size) % size : clamp(index, 0, size - 1);
}

kernel void interp(global const TEXEL *field, global const POINT *points, global TEXEL *values,
                   uint n, uint nx, uint ny, uint nz)
{
    const uint i = get_global_id(0);
    if (i >= n) {
        return;
    }
    const POINT point = points[i];
    const float x = point.x * nx - 0.5f;
    const float y = point.y * ny - 0.5f;
#if DIMS == 3
    const float z = point.z * nz - 0.5f;
#else
    const float z = 0;
#endif
    const float3 below = floor((float3)(x, y, z));
    const float3 t = (float3)(x, y, z) - below;
    TEXEL sum = 0;
    for (int corner = 0; corner < 1 << DIMS; corner++) {
        const int column = fold((int)below.x + (corner & 1), nx);
        const int row = fold((int)below.y + (corner >> 1 & 1), ny);
        const int plane = fold((int)below.z + (corner >> 2), nz);
        const float weight = (corner & 1 ? t.x : 1 - t.x) * (corner & 2 ? t.y : 1 - t.y) *
                             (corner & 4 ? t.z : 1 - t.z);
        sum += weight * field[(plane * ny + row) * nx + column];
    }
    values[i] = sum;
}
