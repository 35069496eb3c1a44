// One step of base64 with SSSE3: twelve bytes become 16 letters.
#include <immintrin.h>
#include <stdint.h>

static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void scalar(char *restrict out, const uint8_t *restrict in) {
    for (int i = 0; i < 4; i++) {
        uint32_t bits = in[3 * i] << 16 | in[3 * i + 1] << 8 | in[3 * i + 2];
        for (int k = 0; k < 4; k++)
            out[4 * i + k] = letters[bits >> (18 - 6 * k) & 63];
    }
}

void simd(char *restrict out, const uint8_t *restrict in) {
    __m128i bytes = _mm_unpacklo_epi64(_mm_loadu_si64(in), _mm_loadu_si32(in + 8));
    // Each 32-bit lane gets the 24 bits of one group.
    __m128i order = _mm_setr_epi8(2, 1, 0, -1, 5, 4, 3, -1, 8, 7, 6, -1, 11, 10, 9, -1);
    __m128i bits = _mm_shuffle_epi8(bytes, order);
    __m128i first = _mm_srli_epi32(bits, 18);
    __m128i second = _mm_and_si128(_mm_srli_epi32(bits, 4), _mm_set1_epi32(0x3f00));
    __m128i third = _mm_and_si128(_mm_slli_epi32(bits, 10), _mm_set1_epi32(0x3f0000));
    __m128i fourth = _mm_and_si128(_mm_slli_epi32(bits, 24), _mm_set1_epi32(0x3f000000));
    __m128i values = _mm_or_si128(_mm_or_si128(first, second), _mm_or_si128(third, fourth));
    // 0 for a capital, 1 for a small letter, 2 to 11 for a digit, and then `+` and `/`
    __m128i kind = _mm_sub_epi8(_mm_subs_epu8(values, _mm_set1_epi8(51)),
                                _mm_cmpgt_epi8(values, _mm_set1_epi8(25)));
    __m128i offsets = _mm_setr_epi8(65, 71, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -19, -16, 0, 0);
    _mm_storeu_si128((__m128i *)out, _mm_add_epi8(values, _mm_shuffle_epi8(offsets, kind)));
}
