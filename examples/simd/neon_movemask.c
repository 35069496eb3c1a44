// The sign bits of 16 bytes, with NEON, which has no instruction for it.
#include <arm_neon.h>

unsigned scalar(const uint8_t *bytes) {
    unsigned mask = 0;
    for (int i = 0; i < 16; i++)
        mask |= (unsigned)(bytes[i] >> 7) << i;
    return mask;
}

unsigned simd(const uint8_t *bytes) {
    static const int8_t places[16] = {0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7};
    uint8x16_t bits = vshlq_u8(vshrq_n_u8(vld1q_u8(bytes), 7), vld1q_s8(places));
    return vaddv_u8(vget_low_u8(bits)) | vaddv_u8(vget_high_u8(bits)) << 8;
}
