// Rows as the items of CUB's reduce by key. Each row is cut into pieces of some columns, and the
// reduction reads the first piece of every row in sorted order, then the second, and so on.
#ifndef SCATTER_PIECES_CUH
#define SCATTER_PIECES_CUH

#include "../problem.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <type_traits>

struct sorted_rows {
    const uint32_t *keys;
    const uint32_t *order; // null if the values are in the keys' order
    const void *values;
    uint32_t count;
    uint32_t width;
    scatter_kind kind;
};

// `T` is what it is summed in: float for halves.
template <typename T, uint32_t Columns>
struct alignas(sizeof(T) * Columns < 16 ? sizeof(T) * Columns : 16) piece {
    T at[Columns];
};

struct add_pieces {
    template <typename T, uint32_t Columns>
    __host__ __device__ piece<T, Columns> operator()(piece<T, Columns> a,
                                                     const piece<T, Columns> &b) const
    {
        for (uint32_t c = 0; c < Columns; c++) {
            a.at[c] += b.at[c];
        }
        return a;
    }
};

// The index of the first of the piece's sums.
template <uint32_t Columns> struct piece_key {
    sorted_rows rows;

    __host__ __device__ uint32_t operator()(const uint32_t index) const
    {
        const uint32_t key = rows.keys[index % rows.count];
        return key == SCATTER_PADDING ? key : key * rows.width + index / rows.count * Columns;
    }
};

template <typename T, uint32_t Columns> struct piece_value {
    sorted_rows rows;

    template <typename Stored>
    __host__ __device__ piece<T, Columns> read(const size_t first, const uint32_t left) const
    {
        using stored_piece = piece<Stored, Columns>;
        const Stored *from = static_cast<const Stored *>(rows.values) + first;
        piece<T, Columns> read;
        if (left >= Columns && reinterpret_cast<uintptr_t>(from) % alignof(stored_piece) == 0) {
            const stored_piece whole = *reinterpret_cast<const stored_piece *>(from);
            for (uint32_t c = 0; c < Columns; c++) {
                read.at[c] = static_cast<T>(whole.at[c]);
            }
        } else {
            for (uint32_t c = 0; c < Columns; c++) {
                read.at[c] = c < left ? static_cast<T>(from[c]) : 0;
            }
        }
        return read;
    }

    __host__ __device__ piece<T, Columns> operator()(const uint32_t index) const
    {
        const uint32_t place = index % rows.count;
        const uint32_t column = index / rows.count * Columns;
        const size_t first = size_t{rows.order ? rows.order[place] : place} * rows.width + column;
        if constexpr (std::is_same_v<T, float>) {
            if (rows.kind != SCATTER_F32) {
                return rows.kind == SCATTER_F16 ? read<__half>(first, rows.width - column)
                                                : read<__nv_bfloat16>(first, rows.width - column);
            }
        }
        return read<T>(first, rows.width - column);
    }
};

template <typename T, uint32_t Columns>
__global__ void place_pieces(const sorted_rows rows, const uint32_t *keys,
                             const piece<T, Columns> *totals, const uint32_t *count, void *sums)
{
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const uint32_t key = i / Columns < *count ? keys[i / Columns] : SCATTER_PADDING;
    if (key == SCATTER_PADDING || key % rows.width + i % Columns >= rows.width) {
        return;
    }
    const size_t at = key + i % Columns;
    const T total = totals[i / Columns].at[i % Columns];
    if (rows.kind == SCATTER_F16) {
        static_cast<__half *>(sums)[at] = __float2half(static_cast<float>(total));
    } else if (rows.kind == SCATTER_BF16) {
        static_cast<__nv_bfloat16 *>(sums)[at] = __float2bfloat16(static_cast<float>(total));
    } else {
        static_cast<T *>(sums)[at] = total;
    }
}

#endif
