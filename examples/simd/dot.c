// The dot product of 16 pairs of 16-bit numbers, modulo 2^32, with AVX2.
#include <immintrin.h>
#include <stdint.h>

uint32_t scalar(const int16_t *a, const int16_t *b) {
    uint32_t sum = 0;
    for (int i = 0; i < 16; i++)
        sum += (uint32_t)(a[i] * b[i]);
    return sum;
}

uint32_t simd(const int16_t *a, const int16_t *b) {
    __m256i pairs = _mm256_madd_epi16(_mm256_loadu_si256((const __m256i *)a),
                                      _mm256_loadu_si256((const __m256i *)b));
    __m128i four = _mm_add_epi32(_mm256_castsi256_si128(pairs), _mm256_extracti128_si256(pairs, 1));
    __m128i two = _mm_add_epi32(four, _mm_shuffle_epi32(four, 0x4e));
    return _mm_cvtsi128_si32(_mm_hadd_epi32(two, two));
}
