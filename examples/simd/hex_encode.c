// Sixteen bytes as 32 hexadecimal digits, with SSSE3.
#include <immintrin.h>
#include <stdint.h>

void scalar(char *restrict out, const uint8_t *restrict in) {
    for (int i = 0; i < 16; i++) {
        out[2 * i] = "0123456789abcdef"[in[i] >> 4];
        out[2 * i + 1] = "0123456789abcdef"[in[i] & 15];
    }
}

void simd(char *restrict out, const uint8_t *restrict in) {
    __m128i digits = _mm_loadu_si128((const __m128i *)"0123456789abcdef");
    __m128i nibble = _mm_set1_epi8(0x0f);
    __m128i bytes = _mm_loadu_si128((const __m128i *)in);
    __m128i high = _mm_shuffle_epi8(digits, _mm_and_si128(_mm_srli_epi16(bytes, 4), nibble));
    __m128i low = _mm_shuffle_epi8(digits, _mm_and_si128(bytes, nibble));
    _mm_storeu_si128((__m128i *)out, _mm_unpacklo_epi8(high, low));
    _mm_storeu_si128((__m128i *)(out + 16), _mm_unpackhi_epi8(high, low));
}
