// One step of heat flow on a plate, whose edge keeps its values.

kernel void heat_reference(global const double *before, global double *after, int width, int height,
                           double alpha)
{
    const int x = (int)get_global_id(0);
    const int y = (int)get_global_id(1);
    if (x < width && y < height) {
        global const double *at = before + y * width + x;
        const bool edge = x == 0 || y == 0 || x == width - 1 || y == height - 1;
        after[y * width + x] =
            edge ? *at : *at + alpha * (at[-1] + at[1] + at[-width] + at[width] - 4 * *at);
    }
}

kernel void heat_direct(global const float *before, global float *after, int width, int height,
                        float alpha)
{
    const int x = (int)get_global_id(0);
    const int y = (int)get_global_id(1);
    if (x < width && y < height) {
        global const float *at = before + y * width + x;
        const bool edge = x == 0 || y == 0 || x == width - 1 || y == height - 1;
        after[y * width + x] =
            edge ? *at : *at + alpha * (at[-1] + at[1] + at[-width] + at[width] - 4 * *at);
    }
}

// A group first copies its tile, with a rim of one cell, to local memory.
kernel void heat_tiled(global const float *before, global float *after, int width, int height,
                       float alpha)
{
    local float tile[TY + 2][TX + 2];
    const int left = (int)get_group_id(0) * TX;
    const int top = (int)get_group_id(1) * TY;
    const int i = (int)get_local_id(0);
    const int j = (int)get_local_id(1);
    for (int k = j * TX + i; k < (TX + 2) * (TY + 2); k += TX * TY) {
        const int row = clamp(top + k / (TX + 2) - 1, 0, height - 1);
        const int column = clamp(left + k % (TX + 2) - 1, 0, width - 1);
        tile[k / (TX + 2)][k % (TX + 2)] = before[row * width + column];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const int x = left + i;
    const int y = top + j;
    if (x < width && y < height) {
        const float own = tile[j + 1][i + 1];
        const float around =
            tile[j + 1][i] + tile[j + 1][i + 2] + tile[j][i + 1] + tile[j + 2][i + 1];
        const bool edge = x == 0 || y == 0 || x == width - 1 || y == height - 1;
        after[y * width + x] = edge ? own : own + alpha * (around - 4 * own);
    }
}

constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void heat_image(read_only image2d_t before, global float *after, float alpha)
{
    const int x = (int)get_global_id(0);
    const int y = (int)get_global_id(1);
    const int width = get_image_width(before);
    const int height = get_image_height(before);
    if (x < width && y < height) {
        const float own = read_imagef(before, nearest, (int2)(x, y)).x;
        const float around = read_imagef(before, nearest, (int2)(x - 1, y)).x +
                             read_imagef(before, nearest, (int2)(x + 1, y)).x +
                             read_imagef(before, nearest, (int2)(x, y - 1)).x +
                             read_imagef(before, nearest, (int2)(x, y + 1)).x;
        const bool edge = x == 0 || y == 0 || x == width - 1 || y == height - 1;
        after[y * width + x] = edge ? own : own + alpha * (around - 4 * own);
    }
}
