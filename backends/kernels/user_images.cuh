// OpenCL C's read-only images of floats. In CUDA the texture holds the sampler, so the host makes
// it as the file's sampler says, and the sampler itself does nothing.

typedef uint sampler_t;
#define CLK_NORMALIZED_COORDS_FALSE 0
#define CLK_NORMALIZED_COORDS_TRUE 0
#define CLK_ADDRESS_NONE 0
#define CLK_ADDRESS_CLAMP_TO_EDGE 0
#define CLK_ADDRESS_REPEAT 0
#define CLK_FILTER_NEAREST 0
#define CLK_FILTER_LINEAR 0
#define read_only
#define __read_only

struct image2d_t {
    cudaTextureObject_t object;
};

struct image3d_t {
    cudaTextureObject_t object;
};

// A whole coordinate names a texel, whose centre is half a step on.
static inline float hx_coordinate(const int texel)
{
    return texel + 0.5f;
}

static inline float hx_coordinate(const float place)
{
    return place;
}

template <typename T>
static inline hx_float4 read_imagef(const image2d_t image, sampler_t, const hx_vector<T, 2> at)
{
    const float4 texel = tex2D<float4>(image.object, hx_coordinate(at.x), hx_coordinate(at.y));
    return hx_float4(texel.x, texel.y, texel.z, texel.w);
}

template <typename T>
static inline hx_float4 read_imagef(const image3d_t image, sampler_t, const hx_vector<T, 4> at)
{
    const float4 texel =
        tex3D<float4>(image.object, hx_coordinate(at.x), hx_coordinate(at.y), hx_coordinate(at.z));
    return hx_float4(texel.x, texel.y, texel.z, texel.w);
}

template <typename Image, int N>
static inline hx_float4 read_imagef(const Image image, const hx_vector<int, N> at)
{
    return read_imagef(image, 0, at);
}

#define HX_IMAGE_SIZE(name)                                                                        \
    template <typename Image> static inline int get_image_##name(const Image image)                \
    {                                                                                              \
        int size;                                                                                  \
        asm("txq." #name ".b32 %0, [%1];" : "=r"(size) : "l"(image.object));                       \
        return size;                                                                               \
    }
HX_IMAGE_SIZE(width)
HX_IMAGE_SIZE(height)
HX_IMAGE_SIZE(depth)
