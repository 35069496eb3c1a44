// A whole loop of any length: each byte becomes its rounded average with 200, with SSE2.
#include <emmintrin.h>
#include <stddef.h>
#include <stdint.h>

void scalar(uint8_t *restrict out, const uint8_t *restrict in, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = (in[i] + 200 + 1) / 2;
}

void simd(uint8_t *restrict out, const uint8_t *restrict in, size_t count) {
    size_t i = 0;
    for (; i < (count & ~(size_t)15); i += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(in + i));
        _mm_storeu_si128((__m128i *)(out + i), _mm_avg_epu8(bytes, _mm_set1_epi8((char)200)));
    }
    for (; i < count; i++)
        out[i] = (in[i] + 200 + 1) / 2;
}
