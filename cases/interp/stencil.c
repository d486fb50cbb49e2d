// Sums a row at a time, so that the innermost loop has one product for each sample.
#include "stencil.h"

static inline double element(const interp_array *array, size_t sample, uint32_t channel)
{
    const size_t index = sample * array->width + channel;
    return array->floats ? (double)array->floats[index] : array->doubles[index];
}

static inline void sum_channels(const interp_array *array, const interp_stencil along[3],
                                const uint32_t width, double *value)
{
    double sum[4] = {0};
    for (int z = 0; z < along[2].taps; z++) {
        for (int y = 0; y < along[1].taps; y++) {
            const size_t row =
                interp_grid_index(array->size, 0, along[1].index[y], along[2].index[z]);
            double part[4] = {0};
            for (int x = 0; x < along[0].taps; x++) {
                for (uint32_t channel = 0; channel < width; channel++) {
                    part[channel] +=
                        along[0].weight[x] * element(array, row + along[0].index[x], channel);
                }
            }
            for (uint32_t channel = 0; channel < width; channel++) {
                sum[channel] += along[2].weight[z] * along[1].weight[y] * part[channel];
            }
        }
    }
    for (uint32_t channel = 0; channel < width; channel++) {
        value[channel] = sum[channel];
    }
}

void interp_stencil_sum(const interp_array *array, const interp_stencil along[3], double *value)
{
    // A constant width lets the compiler keep the sums in registers.
    if (array->width == 1) {
        sum_channels(array, along, 1, value);
    } else {
        sum_channels(array, along, 4, value);
    }
}

void interp_stencil_force(const interp_array *array, const interp_stencil along[3],
                          const interp_basis *gradient, double value[4])
{
    double potential = 0;
    double slopes[3] = {0};
    for (int z = 0; z < along[2].taps; z++) {
        for (int y = 0; y < along[1].taps; y++) {
            const size_t row =
                interp_grid_index(array->size, 0, along[1].index[y], along[2].index[z]);
            double level = 0;
            double tilt = 0;
            for (int x = 0; x < along[0].taps; x++) {
                const double sample = element(array, row + along[0].index[x], array->width - 1);
                level += along[0].weight[x] * sample;
                tilt += along[0].slope[x] * sample;
            }
            potential += level * along[1].weight[y] * along[2].weight[z];
            slopes[0] += tilt * along[1].weight[y] * along[2].weight[z];
            slopes[1] += level * along[1].slope[y] * along[2].weight[z];
            slopes[2] += level * along[1].weight[y] * along[2].slope[z];
        }
    }
    for (int i = 0; i < 3; i++) {
        value[i] = -(slopes[0] * gradient->vector[0][i] + slopes[1] * gradient->vector[1][i] +
                     slopes[2] * gradient->vector[2][i]);
    }
    value[3] = potential;
}
