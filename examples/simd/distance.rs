//! The sum of the distances between two blocks of 16 bytes, with SSE2.
use std::arch::x86_64::*;

#[unsafe(no_mangle)]
pub fn scalar(a: &[u8; 16], b: &[u8; 16]) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b))).sum()
}

#[unsafe(no_mangle)]
pub fn simd(a: &[u8; 16], b: &[u8; 16]) -> u32 {
    unsafe {
        let (a, b) = (_mm_loadu_si128(a.as_ptr().cast()), _mm_loadu_si128(b.as_ptr().cast()));
        let halves = _mm_sad_epu8(a, b);
        (_mm_extract_epi16::<0>(halves) + _mm_extract_epi16::<4>(halves)) as u32
    }
}
