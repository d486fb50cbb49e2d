// OpenCL C, which runs on CUDA too. It is read at run time, so an edit needs no rebuild.

// The subtraction cancels the digits that exp got right, and leaves its rounding error.
__kernel void naive(__global const float *x, __global float *y, const uint n)
{
    const size_t i = get_global_id(0);
    if (i < n) {
        y[i] = exp(x[i]) - 1.0F;
    }
}

__kernel void careful(__global const float *x, __global float *y, const uint n)
{
    const size_t i = get_global_id(0);
    if (i < n) {
        y[i] = expm1(x[i]);
    }
}
