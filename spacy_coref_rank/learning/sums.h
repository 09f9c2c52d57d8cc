/* Weighted sums of a matrix's rows, which is nearly all that the networks do in prediction.
 *
 * A plain loop stores the sum after every row. Here a block of 64 columns stays in registers
 * until the last row, which is more than twice as fast. The vector types of GCC and Clang become
 * SSE2 or NEON, which every processor of those platforms has. On x86 Linux, AVX2 is used if the
 * processor turns out to have it. Any other compiler, such as MSVC, gets plain C, and so does a
 * build with -DCOREF_PLAIN_C.
 */

#include <stdint.h>
#include <string.h>

#define BLOCK 64

/* Each of these adds weights[i] * matrix[rows[i]][:BLOCK] to total[:BLOCK], for every i < n. */
#define BLOCK_PARAMETERS \
    float *total, const float *matrix, int64_t stride, const int32_t *rows, const float *weights, \
    int64_t n

#define UNROLLED _Pragma("GCC unroll 16")
#define ADD_IN_VECTORS_OF(LANES) \
    typedef float Vector __attribute__((vector_size(4 * LANES), aligned(4), may_alias)); \
    Vector sums[BLOCK / LANES]; \
    UNROLLED for (int v = 0; v < BLOCK / LANES; v++) sums[v] = ((Vector *)total)[v]; \
    for (int64_t i = 0; i < n; i++) { \
        const Vector *row = (const Vector *)(matrix + rows[i] * stride); \
        UNROLLED for (int v = 0; v < BLOCK / LANES; v++) sums[v] += weights[i] * row[v]; \
    } \
    UNROLLED for (int v = 0; v < BLOCK / LANES; v++) ((Vector *)total)[v] = sums[v];

#if defined(__GNUC__) && !defined(COREF_PLAIN_C)
static void add_block_anywhere(BLOCK_PARAMETERS) { ADD_IN_VECTORS_OF(4) }
#else
static void add_block_anywhere(BLOCK_PARAMETERS) {
    float sums[BLOCK];
    memcpy(sums, total, sizeof sums);
    for (int64_t i = 0; i < n; i++) {
        const float *row = matrix + rows[i] * stride;
        for (int column = 0; column < BLOCK; column++) sums[column] += weights[i] * row[column];
    }
    memcpy(total, sums, sizeof sums);
}
#endif

#if defined(__GNUC__) && !defined(COREF_PLAIN_C) && defined(__x86_64__) && defined(__linux__)
__attribute__((target("avx2,fma")))
static void add_block_avx2(BLOCK_PARAMETERS) { ADD_IN_VECTORS_OF(8) }
#define add_block \
    (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? add_block_avx2 \
                                                                     : add_block_anywhere)
#else
#define add_block add_block_anywhere
#endif

/* Add weights[i] * matrix[rows[i]][:width] to total[:width], for every i < n. */
static void add_rows(
    float *total, int64_t width, const float *matrix, int64_t stride, const int32_t *rows,
    const float *weights, int64_t n
) {
    int64_t column = 0;
    for (; column + BLOCK <= width; column += BLOCK)
        add_block(total + column, matrix + column, stride, rows, weights, n);
    for (; column < width; column++) {
        float sum = total[column];
        for (int64_t i = 0; i < n; i++) sum += weights[i] * matrix[rows[i] * stride + column];
        total[column] = sum;
    }
}
