// OpenCL C's functions of scalars that CUDA lacks.

#define HX_REAL_FUNCTIONS(T)                                                                       \
    static inline T mad(const T a, const T b, const T c)                                           \
    {                                                                                              \
        return a * b + c;                                                                          \
    }                                                                                              \
    static inline T mix(const T a, const T b, const T t)                                           \
    {                                                                                              \
        return a + (b - a) * t;                                                                    \
    }                                                                                              \
    static inline T step(const T edge, const T x)                                                  \
    {                                                                                              \
        return x < edge ? 0 : 1;                                                                   \
    }                                                                                              \
    static inline T sign(const T x)                                                                \
    {                                                                                              \
        return x > 0 ? 1 : (x < 0 ? -1 : (x == 0 ? x : 0));                                        \
    }                                                                                              \
    static inline T smoothstep(const T low, const T high, const T x)                               \
    {                                                                                              \
        const T t = clamp((x - low) / (high - low), (T)0, (T)1);                                   \
        return t * t * (3 - 2 * t);                                                                \
    }                                                                                              \
    static inline T pown(const T x, const int n)                                                   \
    {                                                                                              \
        return pow(x, (T)n);                                                                       \
    }                                                                                              \
    static inline T fract(const T x, T *whole)                                                     \
    {                                                                                              \
        *whole = floor(x);                                                                         \
        return fmin(x - *whole, (T)(sizeof x == 4 ? 0x1.fffffep-1 : 0x1.fffffffffffffp-1));        \
    }
HX_REAL_FUNCTIONS(float)
HX_REAL_FUNCTIONS(double)

#define powr pow
#define native_divide(a, b) ((a) / (b))
#define native_recip(x) (1.0f / (x))
#define native_sqrt sqrt
#define native_rsqrt rsqrt
#define native_exp exp
#define native_exp2 exp2
#define native_log log
#define native_log2 log2
#define native_sin sin
#define native_cos cos

// The compiler finds the 24-bit forms no faster.
#define mul24(a, b) ((a) * (b))
#define mad24(a, b, c) ((a) * (b) + (c))
#define mad_hi(a, b, c) (mul_hi(a, b) + (c))

static inline int mul_hi(const int a, const int b)
{
    return __mulhi(a, b);
}

static inline int rotate(const int x, const int left)
{
    return rotate((uint)x, (uint)left);
}

template <typename T> static inline T hadd(const T a, const T b)
{
    return (a & b) + ((a ^ b) >> 1);
}

static inline uint abs_diff(const int a, const int b)
{
    return __sad(a, b, 0);
}

static inline uint abs_diff(const uint a, const uint b)
{
    return __usad(a, b, 0);
}

static inline uint add_sat(const uint a, const uint b)
{
    return a + min(b, ~a);
}

static inline uint sub_sat(const uint a, const uint b)
{
    return a - min(a, b);
}

static inline ulong rotate(const ulong x, const ulong left)
{
    return x << (left & 63) | x >> (-left & 63);
}

static inline ulong upsample(const uint high, const uint low)
{
    return (ulong)high << 32 | low;
}

template <typename T> static inline T bitselect(const T a, const T b, const T bits)
{
    return (a & ~bits) | (b & bits);
}

template <typename T, typename Condition>
static inline T select(const T a, const T b, const Condition take_b)
{
    return take_b ? b : a;
}
