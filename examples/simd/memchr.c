// The place of a byte in a block of 16, or 16 if it is not there, with SSE2.
#include <emmintrin.h>
#include <stdint.h>

int scalar(const uint8_t block[static 16], uint8_t wanted) {
    for (int i = 0; i < 16; i++)
        if (block[i] == wanted)
            return i;
    return 16;
}

int simd(const uint8_t block[static 16], uint8_t wanted) {
    __m128i same = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)block), _mm_set1_epi8(wanted));
    return __builtin_ctz(_mm_movemask_epi8(same) | 0x10000);
}
