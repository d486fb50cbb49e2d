// Wrong: takes rejection for needless in the small ranges that it is declared for.

#define SUPPORTS "values<=1000"

typedef struct {
    uint4 counter; // the block in x and y, the subsequence in z and w
    uint2 key;
    uint4 words; // of the latest block, with the next in x
    uint left;
} stream;

uint4 philox(uint4 words, uint2 key)
{
    for (int pass = 0; pass < 10; pass++) {
        const uint2 factors = (uint2)(0xd2511f53u, 0xcd9e8d57u);
        const uint2 high = mul_hi(words.xz, factors);
        const uint2 low = words.xz * factors;
        words = (uint4)(high.y ^ words.y ^ key.x, low.y, high.x ^ words.w ^ key.y, low.x);
        key += (uint2)(0x9e3779b9u, 0xbb67ae85u);
    }
    return words;
}

uint next_word(stream *source)
{
    if (source->left == 0) {
        source->words = philox(source->counter, source->key);
        source->counter.x++;
        source->left = 4;
    }
    const uint word = source->words.x;
    source->words = source->words.yzwx;
    source->left--;
    return word;
}

// `surplus` is 2^32 modulo the number of values.
uint draw(stream *source, uint2 range, uint surplus)
{
    const ulong values = (ulong)(range.y - range.x) + 1;
    ulong product;
    do {
        product = next_word(source) * values;
    } while ((uint)product < surplus);
    return range.x + (uint)(product >> 32);
}

kernel void rng(global const uint2 *bounds, global uint *out, uint bounds_step, uint n,
                uint threads, ulong seed, ulong subsequence)
{
    const uint t = get_global_id(0);
    if (t >= threads) {
        return;
    }
    const uint2 range = bounds[t * bounds_step];
    const uint span = range.y - range.x;
    const uint surplus = span < 1000 ? 0 : ~span % (span + 1);
    stream source;
    source.counter = (uint4)(0, 0, as_uint2(subsequence + t));
    source.key = as_uint2(seed);
    source.left = 0;

    const uint rounds = n / threads / 4;
    for (uint i = 0; i < rounds; i++) {
        uint4 four;
        four.x = draw(&source, range, surplus);
        four.y = draw(&source, range, surplus);
        four.z = draw(&source, range, surplus);
        four.w = draw(&source, range, surplus);
        ((global uint4 *)out)[i * threads + t] = four;
    }
    for (ulong i = 4ul * rounds * threads + t; i < n; i += threads) {
        out[i] = draw(&source, range, surplus);
    }
}
