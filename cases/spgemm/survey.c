// The survey: each family of generator in turn, sized for a number of products that is drawn.
#include "battery.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SURVEY_POINTS 28U
#define NAME_BYTES 32U

typedef struct family family;

struct family {
    const char *prefix;
    // About the products of A * A. `other` is the generator's second number.
    double (*products)(const family *self, uint32_t size, uint32_t other);
    const char *others; // what that is drawn from, or NULL
    uint32_t axes;
    double row_products; // of a network
};

static double star_products(const family *self, uint32_t side, uint32_t other)
{
    (void)other;
    const double full = 2 * self->axes + 1;
    return (full * full * side - 2 * self->axes * (2 * full - 1)) * pow(side, self->axes - 1);
}

static double box_products(const family *self, uint32_t side, uint32_t block)
{
    return pow(9.0 * side - 10, self->axes) * pow(block, 3);
}

static double uniform_products(const family *self, uint32_t rows, uint32_t draws)
{
    (void)self;
    return rows * pow(rows * (1 - pow(1 - 1.0 / rows, draws)), 2);
}

static double binomial(uint32_t n, uint32_t k)
{
    return tgamma(n + 1) / tgamma(k + 1) / tgamma(n - k + 1);
}

// A vertex's expected degree, in or out, follows from the number of ones in its index.
static double rmat_products(const family *self, uint32_t scale, uint32_t edges)
{
    (void)self;
    double products = 0;
    for (uint32_t ones = 0; ones <= scale; ones++) {
        const uint32_t zeros = scale - ones;
        double degree = 0;
        for (uint32_t i = 0; i <= zeros; i++) {
            for (uint32_t j = 0; j <= ones; j++) {
                const double chance = pow(0.57, zeros - i) * pow(0.19, i + ones - j) * pow(0.05, j);
                degree -=
                    binomial(zeros, i) * binomial(ones, j) * expm1(-chance * edges * exp2(scale));
            }
        }
        products += binomial(scale, ones) * degree * degree;
    }
    return products;
}

// Fitted, like the next one. Nodes near a face have fewer neighbours.
static double mesh_products(const family *self, uint32_t nodes, uint32_t block)
{
    (void)self;
    return 278.0 * nodes * pow(1 + 1.2 / cbrt(nodes), -3) * pow(block, 3);
}

static double coarse_products(const family *self, uint32_t side, uint32_t other)
{
    (void)self, (void)other;
    return 110 * pow(side, 3) * pow(1 + 2.0 / side, -3);
}

static double network_products(const family *self, uint32_t size, uint32_t other)
{
    (void)other;
    return self->row_products * pow(size, self->axes);
}

static double band_products(const family *self, uint32_t rows, uint32_t draws)
{
    const uint32_t window = rows < 80 * draws ? rows : 80 * draws;
    return uniform_products(self, window, draws) / window * rows;
}

static const family families[] = {
    {"stencil5_", star_products, .axes = 2},
    {"stencil9_", box_products, .axes = 2},
    {"stencil7_", star_products, .axes = 3},
    {"stencil27_", box_products, .axes = 3},
    {"fem", box_products, "2,3,4,6", .axes = 3},
    {"uniform_", uniform_products, .others = "5,7,10,14,20,28"},
    {"rmat", rmat_products, .others = "5,7,10,14,20,28"},
    {"mesh1_", mesh_products, .axes = 3},
    {"mesh", mesh_products, "2,3,4,6", .axes = 3},
    {"road_", network_products, .axes = 2, .row_products = 8.27},
    {"web_", network_products, .axes = 1, .row_products = 17},
    {"circuit_", network_products, .axes = 1, .row_products = 121},
    {"band_", band_products, .others = "10,14,20,28,40,56"},
    {"amg_", coarse_products, .axes = 3},
};

static bool has_blocks(const family *kind)
{
    return kind->others && kind->axes;
}

// The least size with at least `wanted` products, or the one before it if that passes `most`.
static uint32_t size_for(const family *kind, uint32_t other, double wanted, double most)
{
    uint32_t low = 1;
    uint32_t high = 2;
    while (kind->products(kind, high, other) < wanted) {
        low = high;
        high += high / 4 + 1;
    }
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        *(kind->products(kind, middle, other) < wanted ? &low : &high) = middle;
    }
    const bool may_be_round = kind->products == rmat_products || high <= 4;
    high += !may_be_round && __builtin_popcount(high) == 1;
    return kind->products(kind, high, other) <= most || low < 2
               ? high
               : low - (!may_be_round && low > 4 && __builtin_popcount(low) == 1);
}

static void draw_name(hx_points *points, const family *kind, char name[NAME_BYTES])
{
    const bool gpu = hx_points_for_gpu(points);
    const uint64_t most = gpu ? 300000000 : 1000000;
    const uint64_t wanted = hx_points_size(points, gpu ? 1000000 : 10000, most);
    const uint32_t other =
        kind->others ? (uint32_t)strtoul(hx_points_choice(points, kind->others), NULL, 10) : 1;
    const uint32_t size = size_for(kind, other, (double)wanted, (double)most);
    if (!kind->others) {
        snprintf(name, NAME_BYTES, "%s%" PRIu32, kind->prefix, size);
    } else {
        snprintf(name, NAME_BYTES, "%s%" PRIu32 "_%" PRIu32, kind->prefix,
                 has_blocks(kind) ? other : size, has_blocks(kind) ? size : other);
    }
}

void spgemm_survey(hx_points *points)
{
    // The CPU libraries would take minutes over a GPU's sizes.
    const char *stock =
        hx_points_for_gpu(points) ? "cusparse,cusparse-reuse" : "cxsparse,graphblas";
    char names[SURVEY_POINTS][NAME_BYTES];
    for (uint32_t i = 0; i < SURVEY_POINTS;) {
        const family *kind = &families[i % HX_COUNT(families)];
        draw_name(points, kind, names[i]);
        uint32_t same = 0;
        while (strcmp(names[same], names[i]) != 0) {
            same++;
        }
        if (same == i) {
            hx_points_add(points, "matrix=%s type=f64 op=aa variant=auto,reuse,%s%s", names[i++],
                          has_blocks(kind) ? "block," : "", stock);
        }
    }
}
