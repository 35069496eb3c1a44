// Thirty-two hexadecimal digits as 16 bytes, with SSSE3. Neither side checks that they are digits.
#include <immintrin.h>
#include <stdint.h>

static uint8_t digit(uint8_t c) {
    return ((c & 15) + (c & 0x40 ? 9 : 0)) & 15;
}

void scalar(uint8_t *restrict out, const uint8_t *restrict in) {
    for (int i = 0; i < 16; i++)
        out[i] = digit(in[2 * i]) << 4 | digit(in[2 * i + 1]);
}

static __m128i eight_bytes(const uint8_t *in) {
    __m128i text = _mm_loadu_si128((const __m128i *)in);
    __m128i letter = _mm_set1_epi8(0x40);
    __m128i is_letter = _mm_cmpeq_epi8(_mm_and_si128(text, letter), letter);
    __m128i values = _mm_add_epi8(text, _mm_and_si128(is_letter, _mm_set1_epi8(9)));
    return _mm_maddubs_epi16(_mm_and_si128(values, _mm_set1_epi8(15)), _mm_set1_epi16(0x0110));
}

void simd(uint8_t *restrict out, const uint8_t *restrict in) {
    _mm_storeu_si128((__m128i *)out, _mm_packus_epi16(eight_bytes(in), eight_bytes(in + 16)));
}
