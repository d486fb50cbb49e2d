// OpenCL C's vectors of 2, 3 and 4 lanes. CUDA's own have no operators, and no scalar converts to
// one.

template <typename T, int N> struct hx_lanes;

template <typename T> struct alignas(2 * sizeof(T)) hx_lanes<T, 2> {
    T x, y;
};

template <typename T> struct alignas(4 * sizeof(T)) hx_lanes<T, 3> {
    T x, y, z;
};

template <typename T> struct alignas(4 * sizeof(T)) hx_lanes<T, 4> {
    T x, y, z, w;
};

// What a comparison gives in each lane.
template <int Bytes> struct hx_signed;
#define HX_SIGNED(T)                                                                               \
    template <> struct hx_signed<sizeof(T)> {                                                      \
        typedef T type;                                                                            \
    };
HX_SIGNED(signed char)
HX_SIGNED(short)
HX_SIGNED(int)
HX_SIGNED(long)

#define HX_EACH_LANE(N) _Pragma("unroll") for (int i = 0; i < (N); i++)

#define HX_ARITHMETIC(op)                                                                          \
    friend hx_vector operator op(hx_vector a, const hx_vector b)                                   \
    {                                                                                              \
        return a op## = b;                                                                         \
    }                                                                                              \
    hx_vector &operator op##=(const hx_vector b)                                                   \
    {                                                                                              \
        HX_EACH_LANE(N)(*this)[i] op## = b[i];                                                     \
        return *this;                                                                              \
    }

#define HX_UNARY(op)                                                                               \
    hx_vector operator op() const                                                                  \
    {                                                                                              \
        hx_vector result;                                                                          \
        HX_EACH_LANE(N) result[i] = op(*this)[i];                                                  \
        return result;                                                                             \
    }

#define HX_STEP(op, assignment)                                                                    \
    hx_vector &operator op()                                                                       \
    {                                                                                              \
        return *this assignment 1;                                                                 \
    }                                                                                              \
    hx_vector operator op(int)                                                                     \
    {                                                                                              \
        const hx_vector before = *this;                                                            \
        *this assignment 1;                                                                        \
        return before;                                                                             \
    }

#define HX_COMPARISON(op)                                                                          \
    friend hx_vector<mask, N> operator op(const hx_vector a, const hx_vector b)                    \
    {                                                                                              \
        hx_vector<mask, N> result;                                                                 \
        HX_EACH_LANE(N) result[i] = a[i] op b[i] ? -1 : 0;                                         \
        return result;                                                                             \
    }

template <typename T, int N> struct hx_vector : hx_lanes<T, N> {
    typedef T element;
    typedef typename hx_signed<sizeof(T)>::type mask;
    static constexpr int lanes = N;

    hx_vector() = default;

    constexpr hx_vector(const T all) : hx_lanes<T, N>{}
    {
        HX_EACH_LANE(N)(*this)[i] = all;
    }

    // Scalars and shorter vectors, one after another.
    template <typename First, typename Second, typename... Rest>
    constexpr hx_vector(const First first, const Second second, const Rest... rest)
        : hx_lanes<T, N>{}
    {
        int next = put(put(0, first), second);
        ((next = put(next, rest)), ...);
    }

    constexpr T &operator[](const int i)
    {
        if constexpr (N > 3) {
            if (i == 3) {
                return this->w;
            }
        }
        if constexpr (N > 2) {
            if (i == 2) {
                return this->z;
            }
        }
        return i == 0 ? this->x : this->y;
    }

    constexpr T operator[](const int i) const
    {
        return const_cast<hx_vector &>(*this)[i];
    }

    constexpr int put(const int at, const T value)
    {
        (*this)[at] = value;
        return at + 1;
    }

    template <int M> constexpr int put(const int at, const hx_vector<T, M> part)
    {
        HX_EACH_LANE(M)(*this)[at + i] = part[i];
        return at + M;
    }

    // A hexadecimal digit for each lane, from 1. The result is const, so that assigning to a
    // swizzle does not compile, rather than do nothing.
    template <int Digits, int M = (Digits > 0xfff ? 4 : (Digits > 0xff ? 3 : 2))>
    const hx_vector<T, M> hx_pick() const
    {
        hx_vector<T, M> result;
        HX_EACH_LANE(M) result[i] = (*this)[(Digits >> 4 * (M - 1 - i) & 15) - 1];
        return result;
    }

#define HX_HALF(name, of_two, of_four)                                                             \
    decltype(auto) name() const                                                                    \
    {                                                                                              \
        if constexpr (N == 2) {                                                                    \
            return (*this)[of_two];                                                                \
        } else {                                                                                   \
            return hx_pick<of_four>();                                                             \
        }                                                                                          \
    }
    HX_HALF(hx_lo, 0, 0x12)
    HX_HALF(hx_hi, 1, 0x34)
    HX_HALF(hx_even, 0, 0x13)
    HX_HALF(hx_odd, 1, 0x24)

    HX_ARITHMETIC(+)
    HX_ARITHMETIC(-)
    HX_ARITHMETIC(*)
    HX_ARITHMETIC(/)
    HX_ARITHMETIC(%)
    HX_ARITHMETIC(&)
    HX_ARITHMETIC(|)
    HX_ARITHMETIC(^)
    HX_ARITHMETIC(<<)
    HX_ARITHMETIC(>>)
    HX_STEP(++, +=)
    HX_STEP(--, -=)
    HX_UNARY(-)
    HX_UNARY(~)
    HX_COMPARISON(==)
    HX_COMPARISON(!=)
    HX_COMPARISON(<)
    HX_COMPARISON(<=)
    HX_COMPARISON(>)
    HX_COMPARISON(>=)
    HX_COMPARISON(&&)
    HX_COMPARISON(||)
};

// The first vector among the types. With none there is no `type`, which leaves the scalar function.
template <typename... Types> struct hx_first_vector {
};

template <typename First, typename... Rest>
struct hx_first_vector<First, Rest...> : hx_first_vector<Rest...> {
};

template <typename T, int N, typename... Rest> struct hx_first_vector<hx_vector<T, N>, Rest...> {
    typedef hx_vector<T, N> type;
};

#define HX_LANEWISE(function)                                                                      \
    template <typename... Types, typename Vector = typename hx_first_vector<Types...>::type>       \
    static inline Vector function(const Types... operands)                                         \
    {                                                                                              \
        Vector result;                                                                             \
        HX_EACH_LANE(Vector::lanes) result[i] = function(Vector(operands)[i]...);                  \
        return result;                                                                             \
    }
HX_LANEWISE(abs)
HX_LANEWISE(ceil)
HX_LANEWISE(clamp)
HX_LANEWISE(cos)
HX_LANEWISE(exp)
HX_LANEWISE(exp2)
HX_LANEWISE(fabs)
HX_LANEWISE(floor)
HX_LANEWISE(fma)
HX_LANEWISE(fmax)
HX_LANEWISE(fmin)
HX_LANEWISE(fmod)
HX_LANEWISE(log)
HX_LANEWISE(log2)
HX_LANEWISE(mad)
HX_LANEWISE(max)
HX_LANEWISE(min)
HX_LANEWISE(mix)
HX_LANEWISE(mul_hi)
HX_LANEWISE(pow)
HX_LANEWISE(rint)
HX_LANEWISE(rotate)
HX_LANEWISE(round)
HX_LANEWISE(rsqrt)
HX_LANEWISE(sign)
HX_LANEWISE(sin)
HX_LANEWISE(smoothstep)
HX_LANEWISE(sqrt)
HX_LANEWISE(step)
HX_LANEWISE(trunc)

// As for a comparison, a true lane is -1.
#define HX_LANE_TEST(function)                                                                     \
    template <typename T, int N>                                                                   \
    static inline hx_vector<typename hx_vector<T, N>::mask, N> function(const hx_vector<T, N> x)   \
    {                                                                                              \
        hx_vector<typename hx_vector<T, N>::mask, N> result;                                       \
        HX_EACH_LANE(N) result[i] = function(x[i]) ? -1 : 0;                                       \
        return result;                                                                             \
    }
HX_LANE_TEST(isfinite)
HX_LANE_TEST(isinf)
HX_LANE_TEST(isnan)
HX_LANE_TEST(signbit)

template <typename T, int N>
static inline hx_vector<T, N> fract(const hx_vector<T, N> x, hx_vector<T, N> *whole)
{
    hx_vector<T, N> result;
    HX_EACH_LANE(N) result[i] = fract(x[i], &(*whole)[i]);
    return result;
}

// With vectors, a condition is its lane's top bit.
template <typename T, typename Condition, int N>
static inline hx_vector<T, N> select(hx_vector<T, N> a, const hx_vector<T, N> b,
                                     const hx_vector<Condition, N> take_b)
{
    HX_EACH_LANE(N) a[i] = take_b[i] >> (8 * sizeof(Condition) - 1) ? b[i] : a[i];
    return a;
}

template <typename T, int N> static inline int any(const hx_vector<T, N> conditions)
{
    T bits = 0;
    HX_EACH_LANE(N) bits |= conditions[i];
    return bits < 0;
}

template <typename T, int N> static inline int all(const hx_vector<T, N> conditions)
{
    return !any(~conditions);
}

template <typename T, int N> static inline T dot(const hx_vector<T, N> a, const hx_vector<T, N> b)
{
    T sum = 0;
    HX_EACH_LANE(N) sum += a[i] * b[i];
    return sum;
}

template <typename T, int N> static inline T length(const hx_vector<T, N> a)
{
    return sqrt(dot(a, a));
}

template <typename T, int N>
static inline T distance(const hx_vector<T, N> a, const hx_vector<T, N> b)
{
    return length(a - b);
}

template <typename T, int N> static inline hx_vector<T, N> normalize(const hx_vector<T, N> a)
{
    return dot(a, a) == 0 ? a : a / length(a);
}

template <typename T, int N>
static inline hx_vector<T, N> cross(const hx_vector<T, N> a, const hx_vector<T, N> b)
{
    hx_vector<T, N> result = 0;
    HX_EACH_LANE(3) result[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    return result;
}

#define HX_LOAD_AND_STORE(N)                                                                       \
    template <typename T> static inline hx_vector<T, N> vload##N(const size_t at, const T *from)   \
    {                                                                                              \
        hx_vector<T, N> result;                                                                    \
        HX_EACH_LANE(N) result[i] = from[at * N + i];                                              \
        return result;                                                                             \
    }                                                                                              \
    template <typename T>                                                                          \
    static inline void vstore##N(const hx_vector<T, N> value, const size_t at, T *to)              \
    {                                                                                              \
        HX_EACH_LANE(N) to[at * N + i] = value[i];                                                 \
    }
HX_LOAD_AND_STORE(2)
HX_LOAD_AND_STORE(3)
HX_LOAD_AND_STORE(4)

#define HX_CONVERSION(name, T, N, rounded)                                                         \
    template <typename From> static inline hx_vector<T, N> name(const hx_vector<From, N> from)     \
    {                                                                                              \
        hx_vector<T, N> result;                                                                    \
        HX_EACH_LANE(N) result[i] = (T)rounded(from[i]);                                           \
        return result;                                                                             \
    }

#define HX_CONVERSIONS(name, mode, T, rounded)                                                     \
    template <typename From> static inline T convert_##name##mode(const From from)                 \
    {                                                                                              \
        return (T)rounded(from);                                                                   \
    }                                                                                              \
    HX_CONVERSION(convert_##name##2##mode, T, 2, rounded)                                          \
    HX_CONVERSION(convert_##name##3##mode, T, 3, rounded)                                          \
    HX_CONVERSION(convert_##name##4##mode, T, 4, rounded)

#define HX_WIDTH(name, T, N)                                                                       \
    typedef hx_vector<T, N> hx_##name##N;                                                          \
    template <typename From> static inline hx_vector<T, N> as_##name##N(const From from)           \
    {                                                                                              \
        return hx_reinterpret<hx_vector<T, N>>(from);                                              \
    }

#define HX_TYPE(name, T)                                                                           \
    HX_WIDTH(name, T, 2) HX_WIDTH(name, T, 3) HX_WIDTH(name, T, 4) HX_CONVERSIONS(name, , T, )

#define HX_INTEGER_TYPE(name, T)                                                                   \
    HX_TYPE(name, T)                                                                               \
    HX_CONVERSIONS(name, _rtz, T, )                                                                \
    HX_CONVERSIONS(name, _rtn, T, floor)                                                           \
    HX_CONVERSIONS(name, _rtp, T, ceil) HX_CONVERSIONS(name, _rte, T, rint)

HX_INTEGER_TYPE(char, signed char)
HX_INTEGER_TYPE(uchar, uchar)
HX_INTEGER_TYPE(short, short)
HX_INTEGER_TYPE(ushort, ushort)
HX_INTEGER_TYPE(int, int)
HX_INTEGER_TYPE(uint, uint)
HX_INTEGER_TYPE(long, long)
HX_INTEGER_TYPE(ulong, ulong)
HX_TYPE(float, float)
HX_TYPE(double, double)

// The prelude's words for vectors.
#define make_float2 hx_float2
#define make_float4 hx_float4
#define make_double2 hx_double2
#define make_int2 hx_int2
#define make_int4 hx_int4
#define make_uint2 hx_uint2
#define make_uint4 hx_uint4
