#include "core/random.h"

CasRandom cas_random_new(guint64 seed, CasStream stream) {
  CasRandom random = {seed};
  random.state = cas_random_next(&random) ^ stream;
  random.state = cas_random_next(&random);
  return random;
}

guint64 cas_random_next(CasRandom *random) {
  random->state += 0x9e3779b97f4a7c15ULL;
  guint64 bits = random->state;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31);
}

double cas_random_unit(CasRandom *random) {
  return (double)(cas_random_next(random) >> 11) * 0x1p-53;
}

int cas_random_below(CasRandom *random, int limit) {
  return (int)(cas_random_unit(random) * limit);
}

void cas_random_fill(CasRandom *random, float *values, int count, double range) {
  for (int i = 0; i < count; i++)
    values[i] = (float)((2 * cas_random_unit(random) - 1) * range);
}

void cas_random_shuffle(CasRandom *random, int *values, int count) {
  for (int i = count - 1; i > 0; i--) {
    int other = cas_random_below(random, i + 1);
    int held = values[i];
    values[i] = values[other];
    values[other] = held;
  }
}
