/* The digest is MD5's state after a padding of Microsoft's own, as their proposal INF-0004 gives it.
 * Libraries give the state only after MD5's padding, so its rounds are here. */
#include "signature.h"

#include <math.h>

enum { DIGEST_AT = 4, DIGEST_WORDS = 4, SIGNED_FROM = 20, BLOCK = 64, STEPS = 64 };

/* One block of RFC 1321. */
static void mix_block(uint32_t state[DIGEST_WORDS], const uint32_t sines[STEPS],
                      const GString *message, size_t at) {
  static const uint8_t shifts[4][4] = {
      {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  uint32_t a = state[0];
  uint32_t b = state[1];
  uint32_t c = state[2];
  uint32_t d = state[3];
  for (size_t step = 0; step < STEPS; step++) {
    size_t round = step / 16;
    uint32_t mixes[] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
    size_t words[] = {step, 5 * step + 1, 3 * step + 5, 7 * step};
    uint32_t sum =
        a + mixes[round] + sines[step] + gt_word_at(message, at + words[round] % 16 * GT_WORD);
    unsigned shift = shifts[round][step % 4];
    a = d;
    d = c;
    c = b;
    b += sum << shift | sum >> (32 - shift);
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
}

/* The last block starts with the number of bits, and ends with another word made from the size. */
static void pad(GString *message) {
  uint32_t size = (uint32_t)message->len;
  size_t rest = size % BLOCK;
  size_t last_block = size - rest + (rest + 2 * sizeof size < BLOCK ? 0 : BLOCK);
  g_string_append_c(message, '\x80');
  while (message->len < last_block + BLOCK - 2 * sizeof size)
    g_string_append_c(message, 0);
  gt_insert_words(message, last_block, &(uint32_t){size << 3}, 1);
  gt_append_word(message, size << 1 | 1);
}

void gt_sign_container(GString *container) {
  g_autoptr(GString) message = gt_slice(container, SIGNED_FROM, container->len - SIGNED_FROM);
  pad(message);
  uint32_t sines[STEPS];
  for (int step = 0; step < STEPS; step++)
    sines[step] = (uint32_t)ldexp(fabs(sin(step + 1)), 32);
  uint32_t state[DIGEST_WORDS] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  for (size_t at = 0; at < message->len; at += BLOCK)
    mix_block(state, sines, message, at);
  for (size_t i = 0; i < DIGEST_WORDS; i++)
    gt_set_word(container, DIGEST_AT + i * GT_WORD, state[i]);
}

bool gt_has_wrong_signature(const GString *container) {
  /* Sixteen bytes of 0, 1 or 2 stand in for a digest. */
  const char *digest = container->str + DIGEST_AT;
  if (memcmp(digest, digest + 1, SIGNED_FROM - DIGEST_AT - 1) == 0)
    return false;
  g_autoptr(GString) signed_again = gt_slice(container, 0, container->len);
  gt_sign_container(signed_again);
  return !g_string_equal(container, signed_again);
}
