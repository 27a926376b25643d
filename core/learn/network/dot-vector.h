/* Sums of four products of bytes into 32-bit lanes, and the way back to bytes.
 *
 * A PartialSum is opened from a sum, takes up to AGS_WEIGHT_GROUP / 4 products, and is closed into
 * the sum. It is the sum itself on CPUs with a dot product, and 16 bits wide on the others. */
#pragma once

#include "base/vector.h"

/* A Group is 16 bytes of a source, and splat_quad () puts four of them in every 32-bit lane. */
#ifdef __x86_64__

typedef const guint8 *Group;

AGS_INLINE Group
load_group (const guint8 *from)
{
  return from;
}

AGS_INLINE VI8
splat_quad (Group group, int quad)
{
  guint32 bytes;

  memcpy (&bytes, group + 4 * quad, sizeof bytes);
  return (VI8) splat_u32 (bytes);
}

#else

typedef VI8 Group;

/* ARM multiplies only bytes of one sign, so these are less 128. */
AGS_INLINE Group
load_group (const guint8 *from)
{
  return (VI8) (load_u8 (from) ^ 128);
}

AGS_INLINE VI8
splat_quad (Group group, int quad)
{
  return (VI8) splat_u32 (((VU32) group)[quad]);
}

#endif

#if defined(__AVX512VNNI__) || defined(__ARM_FEATURE_DOTPROD)

typedef VI32 PartialSum;

AGS_INLINE PartialSum
open_sum (VI32 sum)
{
  return sum;
}

AGS_INLINE PartialSum
add_products (PartialSum partial, Group group, int quad, VI8 weights)
{
#ifdef __x86_64__
  return (VI32) _mm512_dpbusd_epi32 (
      (VBits) partial, (VBits) splat_quad (group, quad), (VBits) weights);
#else
  return quad == 0 ? vdotq_laneq_s32 (partial, weights, group, 0)
      : quad == 1  ? vdotq_laneq_s32 (partial, weights, group, 1)
      : quad == 2  ? vdotq_laneq_s32 (partial, weights, group, 2)
                   : vdotq_laneq_s32 (partial, weights, group, 3);
#endif
}

AGS_INLINE VI32
close_sum (VI32 sum, PartialSum partial)
{
  return partial;
}

#elif defined(__x86_64__)

typedef VI16 PartialSum;

AGS_INLINE PartialSum
open_sum (VI32 sum)
{
  return (VI16){ 0 };
}

AGS_INLINE PartialSum
add_products (PartialSum partial, Group group, int quad, VI8 weights)
{
  VI8 bytes = splat_quad (group, quad);

#if AGS_VECTOR_BYTES > 16
  partial += (VI16) AGS_X86 (maddubs_epi16) ((VBits) bytes, (VBits) weights);
#else
  partial += ((VI16) bytes & 255) * ((VI16) ((VU16) weights << 8) >> 8);
  partial += (VI16) ((VU16) bytes >> 8) * ((VI16) weights >> 8);
#endif
  /* Or GCC makes all of a group's products before it adds any, and spills them. */
  __asm__("" : "+v"(partial));
  return partial;
}

AGS_INLINE VI32
close_sum (VI32 sum, PartialSum partial)
{
  return sum + (VI32) AGS_X86 (madd_epi16) ((VBits) partial, (VBits) splat_i16 (1));
}

#else

typedef struct {
  VI16 low, high;
} PartialSum;

AGS_INLINE PartialSum
open_sum (VI32 sum)
{
  return (PartialSum){ 0 };
}

AGS_INLINE PartialSum
add_products (PartialSum partial, Group group, int quad, VI8 weights)
{
  VI8 bytes = splat_quad (group, quad);

  return (PartialSum){ vmlal_s8 (partial.low, vget_low_s8 (bytes), vget_low_s8 (weights)),
    vmlal_high_s8 (partial.high, bytes, weights) };
}

AGS_INLINE VI32
close_sum (VI32 sum, PartialSum partial)
{
  return vpadalq_s16 (sum, vpaddq_s16 (partial.low, partial.high));
}

#endif

/* @bytes are 0 to 255, and @weights fit 16 bits. */
AGS_INLINE VI32
multiply_bytes (VI32 bytes, VI32 weights)
{
#ifdef __x86_64__
  return (VI32) AGS_X86 (madd_epi16) ((VBits) bytes, (VBits) weights);
#else
  return bytes * weights;
#endif
}

/* To the nearest, and to the even one of two. */
AGS_INLINE VI32
round_to_i32 (VF32 v)
{
#ifdef __x86_64__
  return (VI32) AGS_X86 (cvtps_epi32) (v);
#else
  return vcvtnq_s32_f32 (v);
#endif
}

/* Stores 16 bytes from 16 / LANES_32 vectors, saturating to 0..255. */
AGS_INLINE void
store_block (guint8 *to, const VI32 *v)
{
#if AGS_VECTOR_BYTES == 64
  _mm_storeu_si128 (
      (void *) to, _mm512_cvtusepi32_epi8 (_mm512_max_epi32 ((VBits) v[0], (VBits){ 0 })));
#elif AGS_VECTOR_BYTES == 32
  __m256i words = _mm256_packs_epi32 ((VBits) v[0], (VBits) v[1]);
  __m128i bytes =
      _mm_packus_epi16 (_mm256_castsi256_si128 (words), _mm256_extracti128_si256 (words, 1));

  _mm_storeu_si128 ((void *) to, _mm_shuffle_epi32 (bytes, _MM_SHUFFLE (3, 1, 2, 0)));
#elif defined(__x86_64__)
  _mm_storeu_si128 ((void *) to,
      _mm_packus_epi16 (_mm_packs_epi32 ((VBits) v[0], (VBits) v[1]),
          _mm_packs_epi32 ((VBits) v[2], (VBits) v[3])));
#else
  vst1q_u8 (to,
      vqmovun_high_s16 (vqmovun_s16 (vqmovn_high_s32 (vqmovn_s32 (v[0]), v[1])),
          vqmovn_high_s32 (vqmovn_s32 (v[2]), v[3])));
#endif
}
