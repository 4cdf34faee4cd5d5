/* More live values than any target has registers, and calls of many kinds. Prints a checksum. */
/* NOLINTBEGIN(misc-use-internal-linkage, bugprone-macro-parentheses) */
int printf(const char *, ...);

#define EIGHT(f, p) f(p##0) f(p##1) f(p##2) f(p##3) f(p##4) f(p##5) f(p##6) f(p##7)
#define FORTY(f, p) EIGHT(f, p##a) EIGHT(f, p##b) EIGHT(f, p##c) EIGHT(f, p##d) EIGHT(f, p##e)

static unsigned rotate(unsigned x, unsigned by) {
  return x << (by & 31) | x >> (-by & 31);
}

static unsigned steps(unsigned x, unsigned limit) {
  unsigned count = 0;
  for (; x > 1 && count < limit; count++)
    x = x & 1 ? 3 * x + 1 : x / 2;
  return count;
}

unsigned integers(const unsigned *in, unsigned rounds) {
  unsigned carry = 1;
#define LOAD(v) unsigned v = *in++;
#define STIR(v) carry = v += rotate(carry, v) ^ round;
#define BRANCH(v) v ^= v & 4 ? steps(carry + v, 9) : steps(v, round);
#define SUM(v) carry = carry * 31 + v;
  FORTY(LOAD, x)
  for (unsigned round = 0; round < rounds; round++) {
    FORTY(STIR, x)
    EIGHT(BRANCH, xb)
  }
  FORTY(SUM, x)
  return carry;
}

double reals(const unsigned *in, unsigned rounds) {
  double carry = 0;
#define LOAD_REAL(v) double v = *in++;
#define AVERAGE(v) carry = v = (v + carry) / 2;
  FORTY(LOAD_REAL, x)
  FORTY(LOAD_REAL, y)
  while (rounds--) {
    FORTY(AVERAGE, x)
    FORTY(AVERAGE, y)
  }
  return carry;
}

int main(int argc, char **argv) {
  unsigned in[80];
  for (unsigned i = 0; i < 80; i++)
    in[i] = rotate(i * 2654435761U, i);
  printf("%u %a\n", integers(in, 99 + argc), reals(in, 2 + argc));
  return !argv;
}
/* NOLINTEND(misc-use-internal-linkage, bugprone-macro-parentheses) */
