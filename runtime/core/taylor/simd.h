/* Vectors of reals for the generated jets: as wide as the target's registers with GCC and Clang, and a single
 * real elsewhere. Defining HAM_PORTABLE chooses the latter everywhere. The same text serves every width,
 * since the jets pad their arrays to the widest. Jets that could not fill those define HAM_NARROW. */
#ifndef HAM_SIMD_H
#define HAM_SIMD_H

#include "numeric/real.h"

#include <stdint.h>
#include <string.h>

/* AMD's processors run the widest vectors at full speed from Zen 5 on, which is the first with both of these.
 */
#if defined(__SSE4A__) && defined(__AVX512VP2INTERSECT__)
#undef HAM_NARROW
#endif

#if defined(HAM_PORTABLE) || !defined(__GNUC__) || !(defined(__SSE2__) || defined(__aarch64__))
#define HAM_WIDTH 1
#elif defined(__AVX512F__) && !defined(HAM_FLOAT) && !defined(HAM_NARROW)
#define HAM_WIDTH 8
#elif defined(__AVX__) || defined(HAM_FLOAT)
#define HAM_WIDTH 4
#else
#define HAM_WIDTH 2
#endif

#ifdef __cplusplus
#define HAM_RESTRICT
#else
#define HAM_RESTRICT restrict
#endif

#ifdef HAM_FLOAT
typedef int32_t ham_integer; /* of a real's size */
#else
typedef int64_t ham_integer;
#endif

#if HAM_WIDTH == 1
typedef ham_real ham_pack;
typedef int ham_mask;
#define HAM_LANE(pack, lane) (*((void)(lane), &(pack)))
#define HAM_KERNEL static inline
#define HAM_ALIGNED
#else
typedef ham_real ham_pack __attribute__((vector_size(HAM_WIDTH * sizeof(ham_real))));
typedef ham_integer ham_mask __attribute__((vector_size(sizeof(ham_pack)))); /* what a comparison gives */
typedef uint64_t ham_bits __attribute__((vector_size(sizeof(ham_pack))));
typedef ham_real ham_unaligned __attribute__((vector_size(sizeof(ham_pack)), aligned(sizeof(ham_real))));
#define HAM_LANE(pack, lane) ((pack)[lane])
/* Kernels are called with constants, and are fast only once those are folded in. */
#define HAM_KERNEL static inline __attribute__((always_inline))
#define HAM_ALIGNED __attribute__((aligned(sizeof(ham_pack))))
#endif

/* HAM_UNROLL_ALL is for loops that are short and whose length is a constant. */
#if !defined(__OPTIMIZE__) || HAM_SMALL || HAM_WIDTH == 1
#define HAM_UNROLL
#define HAM_UNROLL_FEW
#define HAM_UNROLL_ALL
#elif defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed" /* as under sanitizers, or with -O1 */
#define HAM_UNROLL
#define HAM_UNROLL_FEW
#define HAM_UNROLL_ALL _Pragma("clang loop unroll(full)")
#else
#define HAM_UNROLL _Pragma("GCC unroll 8")
#define HAM_UNROLL_FEW _Pragma("GCC unroll 4")
#define HAM_UNROLL_ALL _Pragma("GCC unroll 64")
#endif

#if HAM_WIDTH == 1
#define HAM_PACK_OF(entry) (entry(0))
#elif HAM_WIDTH == 2
#define HAM_PACK_OF(entry) \
    {                      \
        entry(0), entry(1) \
    }
#elif HAM_WIDTH == 4
#define HAM_PACK_OF(entry)                     \
    {                                          \
        entry(0), entry(1), entry(2), entry(3) \
    }
#else
#define HAM_PACK_OF(entry)                                                             \
    {                                                                                  \
        entry(0), entry(1), entry(2), entry(3), entry(4), entry(5), entry(6), entry(7) \
    }
#endif

/* ---- What differs between a vector and a real ---- */

#if HAM_WIDTH == 1
HAM_KERNEL ham_pack ham_load(const ham_real *from)
{
    return *from;
}

HAM_KERNEL void ham_store(ham_real *to, ham_pack a)
{
    *to = a;
}

HAM_KERNEL ham_pack ham_blend(ham_mask condition, ham_pack then, ham_pack otherwise)
{
    return condition ? then : otherwise;
}

HAM_KERNEL ham_pack ham_pack_abs(ham_pack a)
{
    return ham_abs(a);
}
#else
HAM_KERNEL ham_pack ham_load(const ham_real *from)
{
    return *(const ham_unaligned *)from;
}

HAM_KERNEL void ham_store(ham_real *to, ham_pack a)
{
    *(ham_unaligned *)to = a;
}

HAM_KERNEL ham_pack ham_blend(ham_mask condition, ham_pack then, ham_pack otherwise)
{
    return (ham_pack)((condition & (ham_mask)then) | (~condition & (ham_mask)otherwise));
}

HAM_KERNEL ham_pack ham_pack_abs(ham_pack a)
{
    const ham_pack zero = {0};
    return (ham_pack)((ham_mask)a & ~(ham_mask)-zero);
}
#endif

/* ---- Operations ---- */

HAM_KERNEL ham_pack ham_splat(ham_real a)
{
#define HAM_ENTRY(lane) a
    const ham_pack all = HAM_PACK_OF(HAM_ENTRY);
#undef HAM_ENTRY
    return all;
}

HAM_KERNEL ham_pack ham_select(ham_pack condition, ham_pack then, ham_pack otherwise)
{
    return ham_blend((ham_mask)(condition != 0), then, otherwise);
}

HAM_KERNEL int ham_any(ham_mask condition)
{
#if HAM_WIDTH == 8 && !defined(__clang__)
    typedef long long whole __attribute__((vector_size(sizeof(ham_mask))));
    return __builtin_ia32_ptestmq512((whole)condition, (whole)condition, -1) != 0;
#else
    ham_integer any = 0;
    HAM_UNROLL
    for (int lane = 0; lane < HAM_WIDTH; lane++)
        any |= HAM_LANE(condition, lane);
    return any != 0;
#endif
}

/* Gives b where either is NaN. */
HAM_KERNEL ham_pack ham_pack_max(ham_pack a, ham_pack b)
{
#if HAM_WIDTH == 8 && !defined(__clang__)
    return __builtin_ia32_maxpd512_mask(a, b, a, -1, 4); /* GCC does not find this one by itself */
#else
    return ham_blend((ham_mask)(a > b), a, b);
#endif
}

/* Each lane's neighbour at a distance that is a power of two. */
HAM_KERNEL ham_pack ham_swap_lanes(ham_pack a, int distance)
{
#define HAM_ENTRY(lane) HAM_LANE(a, (lane) ^ distance)
    const ham_pack swapped = HAM_PACK_OF(HAM_ENTRY);
#undef HAM_ENTRY
    return swapped;
}

/* In every lane, the greatest of them all; none may be NaN. */
HAM_KERNEL ham_pack ham_greatest(ham_pack a)
{
    a = HAM_WIDTH > 1 ? ham_pack_max(a, ham_swap_lanes(a, 1 % HAM_WIDTH)) : a;
    a = HAM_WIDTH > 2 ? ham_pack_max(a, ham_swap_lanes(a, 2 % HAM_WIDTH)) : a;
    return HAM_WIDTH > 4 ? ham_pack_max(a, ham_swap_lanes(a, 4 % HAM_WIDTH)) : a;
}

HAM_KERNEL ham_pack ham_map(ham_real (*function)(ham_real), ham_pack a)
{
    for (int lane = 0; lane < HAM_WIDTH; lane++)
        HAM_LANE(a, lane) = function(HAM_LANE(a, lane));
    return a;
}

HAM_KERNEL ham_pack ham_map2(ham_real (*function)(ham_real, ham_real), ham_pack a, ham_pack b)
{
    for (int lane = 0; lane < HAM_WIDTH; lane++)
        HAM_LANE(a, lane) = function(HAM_LANE(a, lane), HAM_LANE(b, lane));
    return a;
}

/* Conditions are reals, 1 or 0. */
static inline ham_real ham_less(ham_real a, ham_real b)
{
    return a < b ? 1 : 0;
}

static inline ham_real ham_equal(ham_real a, ham_real b)
{
    return a == b ? 1 : 0;
}

HAM_KERNEL ham_pack ham_pack_less(ham_pack a, ham_pack b)
{
    return ham_blend((ham_mask)(a < b), ham_splat(1), ham_splat(0));
}

/* Has the whole part of a number this power of two among its binary digits? */
static inline ham_real ham_has_bit(ham_real number, ham_real bit)
{
    return number >= 0 && number < INT16_MAX && ((int)number & (int)bit) ? 1 : 0;
}

/* ---- Moving data ---- */

HAM_KERNEL void ham_zero(ham_real *to, int count)
{
    HAM_UNROLL
    for (int i = 0; i < count; i += HAM_WIDTH)
        ham_store(to + i, ham_splat(0));
}

/* The first of some reals, with zeroes after them if a vector is longer. */
HAM_KERNEL ham_pack ham_pack_of(const ham_real *from, int count)
{
#define HAM_ENTRY(lane) ((lane) < count ? from[lane] : 0)
    const ham_pack entries = HAM_PACK_OF(HAM_ENTRY);
#undef HAM_ENTRY
    return entries;
}

/* The vector from position i on of a list of entries of `from`. For each eight positions, the table has their
 * indices, and then where the `blocks` aligned blocks of eight start that hold them all; 0 if they are too
 * many. */
HAM_KERNEL ham_pack ham_gather(const ham_real *from, const int *table, int i, int blocks)
{
    const int *index = table + i + (int)((unsigned)i / 8) * blocks;
#if HAM_WIDTH == 8 && !defined(__clang__) && __GNUC__ >= 9
    if (blocks > 0) {
        typedef int indices __attribute__((vector_size(8 * sizeof(int)), aligned(sizeof(int))));
        const ham_mask wanted = __builtin_convertvector(*(const indices *)index, ham_mask);
        const ham_pack first = ham_load(from + index[8]);
        ham_pack picked = blocks == 1 ? __builtin_shuffle(first, wanted)
                                      : __builtin_shuffle(first, ham_load(from + index[9]),
                                                          (wanted & 7) | (((wanted & ~7) == index[9]) & 8));
        HAM_UNROLL
        for (int block = 2; block < blocks; block++) {
            const ham_mask own = {0, 1, 2, 3, 4, 5, 6, 7}, is_here = (wanted & ~7) == index[8 + block];
            picked = __builtin_shuffle(picked, ham_load(from + index[8 + block]),
                                       (is_here & (wanted | 8)) | (~is_here & own));
        }
        return picked;
    }
#endif
#define HAM_ENTRY(lane) from[index[lane]]
    const ham_pack gathered = HAM_PACK_OF(HAM_ENTRY);
#undef HAM_ENTRY
    return gathered;
}

#endif
