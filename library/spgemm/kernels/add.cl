// Atomic adds of a REAL, in local and in global memory.

static inline REAL local_exchange(LOCAL REAL *address, const REAL value)
{
#ifdef F64
    return as_double(atom_xchg((volatile LOCAL ulong *)address, as_ulong(value)));
#else
    return as_float(atomic_xchg((volatile LOCAL uint *)address, as_uint(value)));
#endif
}

// Takes the sum out, adds to it, and puts it back; what another item put there meanwhile is added
// in turn. NVIDIA's own add is a loop that repeats for every bank conflict, and half as fast.
static inline void local_add(LOCAL REAL *sum, REAL term)
{
    term = local_exchange(sum, term + local_exchange(sum, 0));
    while (term != 0) {
        term = local_exchange(sum, term + local_exchange(sum, 0));
    }
}

#ifdef F64
#define global_add global_add_f64
#else
// The hardware's add flushes subnormal numbers, which only a tiny term can notice.
static inline void global_add(__global float *address, const float value)
{
    if (fabs(value) < 1e-30F) {
        cas_global_add_f32(address, value);
    } else {
        global_add_f32(address, value);
    }
}
#endif
