#include "algorithms/auto/blend.h"

#include "algorithms/committee.h"

#define SIZE (CAS_MAX_MEMBERS + 1)
#define NEWTON_STEPS 8

/* Priors, in nats: the shares add up to about 1, and are rather even. Without them, rows that are
 * all predicted rightly would make the committee ever more certain. */
#define PULL_TO_ONE 2.0
#define PULL_TO_ZERO 0.5

/* A member makes the network larger, so it must lower the loss by this fraction, and by more than
 * fitting one more share would by chance. */
#define MIN_GAIN 0.002
#define MIN_NATS 0.5

/* Layered networks differ much from seed to seed, so the mean of a few is better than one. */
#define MIN_LAYERED_SEATS 3

/* The loss in nats, summed over the held rows, with its derivatives by the shares. */
typedef struct {
  double mean_loss;
  double value;
  double slopes[SIZE];
  double curvatures[SIZE][SIZE];
} Quadratic;

static void blend_row(const CasBlend *blend, gsize first, int n_outputs, float *sums) {
  memset(sums, 0, n_outputs * sizeof(float));
  for (int m = 0; m < blend->n_members; m++)
    for (int o = 0; o < n_outputs; o++)
      sums[o] += (float)blend->shares[m] * blend->members[m]->sums[first + o];
}

static float dot(const float *a, const float *b, int count) {
  float total = 0;
  for (int i = 0; i < count; i++)
    total += a[i] * b[i];
  return total;
}

/* Outputs that a softmax ties together curve less than each would alone. */
static void add_row(Quadratic *quadratic, const CasBlend *blend, const CasDataset *held, int row,
                    float *scratch) {
  int n_outputs = held->n_outputs;
  gsize first = (gsize)row * n_outputs;
  float *values = scratch;
  float *misses = scratch + n_outputs;
  float *weighted = misses + n_outputs;
  blend_row(blend, first, n_outputs, values);
  quadratic->mean_loss += cas_finish_sums(held->parts, n_outputs, row, values);
  for (int o = 0; o < n_outputs; o++)
    misses[o] = values[o] - cas_rows_target(held->parts, n_outputs, row, o);
  double means[SIZE];
  for (int m = 0; m < blend->n_members; m++) {
    const float *own = blend->members[m]->sums + first;
    quadratic->slopes[m] += dot(misses, own, n_outputs);
    means[m] = held->parts->labels ? dot(values, own, n_outputs) : 0;
    for (int o = 0; o < n_outputs; o++)
      weighted[o] = held->parts->labels ? values[o] * own[o] : own[o];
    for (int other = 0; other <= m; other++)
      quadratic->curvatures[m][other] +=
          dot(weighted, blend->members[other]->sums + first, n_outputs) - means[m] * means[other];
  }
}

/* A squared error counts as the log-likelihood of a normal with its own variance. */
static Quadratic expand(const CasBlend *blend, const CasFolds *folds) {
  const CasDataset *held = folds->held;
  int n_rows = cas_folds_n_rows(folds);
  g_autofree float *scratch = g_new(float, (gsize)3 * held->n_outputs);
  Quadratic quadratic = {0};
  for (int row = 0; row < n_rows; row++)
    add_row(&quadratic, blend, held, row, scratch);
  double loss = quadratic.mean_loss = MAX(quadratic.mean_loss / n_rows, 1e-30);
  double factor = held->parts->labels ? 1 : 1 / (loss * held->n_outputs);
  double excess = -1;
  for (int m = 0; m < blend->n_members; m++)
    excess += blend->shares[m];
  quadratic.value =
      n_rows * (held->parts->labels ? loss : log(loss) / 2) + PULL_TO_ONE * excess * excess / 2;
  for (int m = 0; m < blend->n_members; m++) {
    quadratic.value += PULL_TO_ZERO * blend->shares[m] * blend->shares[m] / 2;
    quadratic.slopes[m] =
        factor * quadratic.slopes[m] + PULL_TO_ONE * excess + PULL_TO_ZERO * blend->shares[m];
    for (int other = 0; other <= m; other++)
      quadratic.curvatures[other][m] = quadratic.curvatures[m][other] =
          factor * quadratic.curvatures[m][other] + PULL_TO_ONE + (other == m) * PULL_TO_ZERO;
  }
  return quadratic;
}

/* In place, by Gauss and Jordan. The matrix is positive definite, so no rows need be swapped. */
static void invert(double matrix[SIZE][SIZE], int count) {
  for (int p = 0; p < count; p++) {
    double pivot = matrix[p][p];
    matrix[p][p] = 1;
    for (int c = 0; c < count; c++)
      matrix[p][c] /= pivot;
    for (int r = 0; r < count; r++) {
      double factor = r == p ? 0 : matrix[r][p];
      matrix[r][p] -= factor;
      for (int c = 0; c < count; c++)
        matrix[r][c] -= factor * matrix[p][c];
    }
  }
}

/* Newton's method, with halved steps where it overshoots. The result's curvatures are inverted. */
static Quadratic fit_shares(CasBlend *blend, const CasFolds *folds) {
  Quadratic best = expand(blend, folds);
  invert(best.curvatures, blend->n_members);
  double length = 1;
  for (int step = 0; step < NEWTON_STEPS; step++) {
    CasBlend moved = *blend;
    double promise = 0;
    for (int m = 0; m < blend->n_members; m++)
      for (int other = 0; other < blend->n_members; other++) {
        moved.shares[m] -= length * best.curvatures[m][other] * best.slopes[other];
        promise += length * best.slopes[m] * best.curvatures[m][other] * best.slopes[other];
      }
    if (!(promise > MIN_NATS / 10))
      break;
    Quadratic found = expand(&moved, folds);
    length = found.value < best.value ? 1 : length / 3;
    if (length < 1)
      continue;
    *blend = moved;
    best = found;
    invert(best.curvatures, blend->n_members);
  }
  blend->loss = best.mean_loss;
  return best;
}

static void dismiss(CasBlend *blend, int member) {
  double share = blend->shares[member];
  blend->n_members--;
  for (int m = 0; m < blend->n_members; m++) {
    blend->members[m] = blend->members[m + (m >= member)];
    blend->shares[m] = blend->shares[m + (m >= member)] + share / blend->n_members;
  }
}

static int count_units(const CasBlend *blend) {
  int count = 0;
  for (int m = 0; m < blend->n_members; m++)
    count += blend->members[m]->n_units;
  return count;
}

/* The member that is worth least, if it is worth too little or there is no room; otherwise -1. */
static int find_weakest(const CasBlend *blend, const CasFolds *folds, const Quadratic *fitted) {
  int weakest = -1;
  double nats = cas_folds_n_rows(folds) * (folds->held->parts->labels ? blend->loss : 0.5);
  gboolean is_full = blend->n_members > CAS_MAX_MEMBERS || count_units(blend) > blend->max_hidden;
  double least = is_full ? INFINITY : MAX(MIN_GAIN * nats, MIN_NATS);
  for (int m = 0; blend->n_members > 1 && m < blend->n_members; m++) {
    double worth = blend->shares[m] * fabs(blend->shares[m]) / fitted->curvatures[m][m] / 2;
    if (!(worth >= least)) {
      least = worth;
      weakest = m;
    }
  }
  return weakest;
}

static double settle(CasBlend *blend, const CasFolds *folds) {
  for (;;) {
    Quadratic fitted = fit_shares(blend, folds);
    int weakest = find_weakest(blend, folds, &fitted);
    if (weakest < 0)
      return fitted.value;
    dismiss(blend, weakest);
  }
}

CasBlend cas_blend_of_one(CasCvCandidate *candidate) {
  return (CasBlend){1, {candidate}, {1}, candidate->loss, candidate->n_units};
}

static double admit(CasBlend *blend, const CasFolds *folds, CasCvCandidate *candidate,
                    gboolean succeeds) {
  if (!isfinite(candidate->loss) || candidate->n_units > blend->max_hidden)
    return 0;
  CasBlend trial = *blend;
  Quadratic before = {INFINITY, .value = INFINITY};
  if (blend->n_members > 0)
    before = fit_shares(&trial, folds);
  int place = 0;
  while (place < trial.n_members &&
         !(succeeds && trial.members[place]->recipe == candidate->recipe))
    place++;
  trial.members[place] = candidate;
  if (place == trial.n_members) {
    /* Starting near the better of the two, Newton's method has less far to go. */
    double share = place == 0 ? 1 : candidate->loss < before.mean_loss ? 0.8 : 0;
    for (int m = 0; m < place; m++)
      trial.shares[m] *= 1 - share;
    trial.shares[trial.n_members++] = share;
  }
  if (!(settle(&trial, folds) < before.value) && blend->n_members > 0)
    return 0;
  /* On noise, the best share for a lone member may be below zero. */
  trial.shares[0] = MAX(trial.shares[0], 0);
  *blend = trial;
  return MAX(1 - blend->loss / before.mean_loss, 0);
}

double cas_blend_offer(CasBlend *blend, const CasFolds *folds, CasCvCandidate *candidate) {
  return admit(blend, folds, candidate, FALSE);
}

double cas_blend_succeed(CasBlend *blend, const CasFolds *folds, CasCvCandidate *candidate) {
  return admit(blend, folds, candidate, TRUE);
}

double cas_blend_weight(const CasBlend *blend, CasCandidateKind kind) {
  double own = 0;
  double all = 1e-9;
  for (int m = 0; m < blend->n_members; m++) {
    own += blend->members[m]->recipe->kind == kind ? blend->shares[m] : 0;
    all += blend->shares[m];
  }
  return own / all;
}

float *cas_blend_sums(const CasBlend *blend, const CasFolds *folds) {
  gsize n_outputs = folds->held->n_outputs;
  float *sums = g_new(float, cas_folds_n_rows(folds) * n_outputs);
  for (gsize row = 0; row < (gsize)cas_folds_n_rows(folds); row++)
    blend_row(blend, row * n_outputs, (int)n_outputs, sums + row * n_outputs);
  return sums;
}

int cas_blend_seats(const CasBlend *blend, const CasFolds *folds, int member) {
  CasCandidateKind kind = blend->members[member]->recipe->kind;
  if (kind == CAS_RULES)
    return 1;
  int single = 0;
  int repeated = 0;
  for (int m = 0; m < blend->n_members; m++)
    *(blend->members[m]->recipe->kind == CAS_RULES ? &single : &repeated) +=
        blend->members[m]->n_units;
  int wanted = kind == CAS_LAYERS ? MAX(folds->count, MIN_LAYERED_SEATS) : folds->count;
  return repeated == 0 ? wanted : CLAMP((blend->max_hidden - single) / repeated, 1, wanted);
}

CasNetwork *cas_blend_merge(const CasBlend *blend, const CasFolds *folds) {
  CasNetwork *networks[CAS_MAX_MEMBERS * CAS_N_FOLDS];
  float shares[CAS_MAX_MEMBERS * CAS_N_FOLDS];
  int count = 0;
  for (int m = 0; m < blend->n_members; m++) {
    int first = count;
    for (int f = 0; f < cas_blend_seats(blend, folds, m) && blend->members[m]->networks[f]; f++)
      networks[count++] = blend->members[m]->networks[f];
    for (int seat = first; seat < count; seat++)
      shares[seat] = (float)(blend->shares[m] / (count - first));
  }
  return cas_committee_merge(networks, shares, count, FALSE);
}

CasNetwork *cas_blend_merge_fold(const CasBlend *blend, int fold) {
  CasNetwork *networks[CAS_MAX_MEMBERS];
  float shares[CAS_MAX_MEMBERS];
  for (int m = 0; m < blend->n_members; m++) {
    networks[m] = blend->members[m]->networks[fold];
    shares[m] = (float)blend->shares[m];
  }
  return cas_committee_merge(networks, shares, blend->n_members, FALSE);
}
