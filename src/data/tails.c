/* Distances from the centre are counted on a logarithmic scale, and those of 0 left out, so that a
 * mostly-zero column is judged by its other cells. There, the steps between the furthest values of
 * an honest tail are about its weight: the mean excess of its last tenth (Hill's estimator). What
 * lies beyond a step many times as long is extreme. So a normal column ends at about 15 deviations,
 * and incomes go on for hundreds. */
#include "data/tails.h"

#include <stdlib.h>
#include <string.h>

#define SORTED_ROWS 201
#define SAMPLED_ROWS 1000

/* A bin is the exponent and the first three bits of a float. */
#define BIN_SHIFT 20
#define N_BINS 2048
#define BIN_WIDTH (G_LN2 / 8)

#define LEAST_WEIGHT 0.25
#define MOST_WEIGHT 1.2
#define EXTREME_STEP 6 /* in weights: one honest tail in 400 takes such a step */
#define ALLOWED_STEP 2 /* in weights: how far past the training rows a new value is followed */
#define ALLOWED_DEVIATIONS 6
#define MIN_TAIL 5 /* cells to judge a tail by */

/* A tail is long if the root mean square of the distances is this many times their median, where a
 * normal column has 1.5, and if some cell is this many deviations out. */
#define LONG_TAIL_RATIO 4.5
#define LONG_TAIL_DEVIATIONS 4

#define ECHO_DEVIATIONS 3
#define MIN_PIXELS 32

typedef struct {
  int counts[N_BINS];
  int top;     /* the last bin of the cells that are not extreme */
  int total;   /* of those cells */
  int n_cells; /* that were looked at, those at the centre included */
} Distances;

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* A prime step visits each row once, and falls in with no period of the data. */
static double sampled_value(const CasColumn *column, const GArray *rows, guint index) {
  guint64 place = index * G_GUINT64_CONSTANT(2654435761) % rows->len;
  return cas_column_value(column, g_array_index(rows, int, place));
}

static double find_centre(const CasColumn *column, const GArray *rows, double *first_decile) {
  double sample[SORTED_ROWS] = {0};
  int count = 0;
  for (guint i = 0; i < rows->len && count < SORTED_ROWS; i++) {
    sample[count] = sampled_value(column, rows, i);
    count += !isnan(sample[count]);
  }
  qsort(sample, count, sizeof *sample, compare_doubles);
  *first_decile = sample[count / 10];
  /* Seen from a median just beside them, many zeros would make all else seem far. */
  double centre = sample[count / 2];
  for (int run = count / 3, i = 0; run >= MIN_TAIL && i + run < count; i++)
    if (sample[i] == sample[i + run])
      centre = sample[i];
  return centre;
}

static double start_of_bin(int bin) {
  float start = 0;
  memcpy(&start, &(guint32){(guint32)bin << BIN_SHIFT}, sizeof start);
  return start;
}

static void add_distance(Distances *distances, double difference) {
  float distance = (float)fabs(difference);
  guint32 bits = 0;
  memcpy(&bits, &distance, sizeof bits);
  distances->n_cells += !isnan(distance);
  if (!(distance > 0))
    return;
  distances->counts[bits >> BIN_SHIFT]++;
  distances->top = MAX(distances->top, (int)(bits >> BIN_SHIFT));
  distances->total++;
}

/* Of the `total` cells up to bin `top`. A few distinct values, as rare counts have, tell little,
 * so they get more room. */
static double tail_weight(const Distances *distances, int top, int total) {
  int wanted = MAX(MAX(total / 10, MIN(total / 2, MIN_TAIL)), 1);
  int taken = 0;
  double excess = 0;
  for (int bin = top; bin > 0 && taken + distances->counts[bin] <= wanted && taken < total; bin--) {
    taken += distances->counts[bin];
    excess += taken < total ? taken * BIN_WIDTH : 0;
  }
  int distinct = 0;
  for (int bin = top; bin >= 0; bin--)
    distinct += distances->counts[bin] > 0;
  double least = LEAST_WEIGHT * (1 + 1.0 / MAX(distinct, 1));
  return CLAMP(excess / wanted, least, MOST_WEIGHT);
}

static int first_extreme_bin(int top, double weight) {
  return top + (int)ceil(EXTREME_STEP * weight / BIN_WIDTH);
}

/* Finds the innermost step that sets at most a tenth of the cells apart, and drops those. */
static void drop_extremes(Distances *distances) {
  int total = distances->total;
  int allowed = MIN(MAX(distances->n_cells / 10, 3), MIN(total / 2, total - 2));
  int beyond = distances->counts[distances->top];
  for (int last = distances->top, bin = last - 1; bin >= 0 && beyond <= allowed; bin--) {
    if (distances->counts[bin] == 0)
      continue;
    int left = total - beyond;
    if (last >= first_extreme_bin(bin, left < MIN_TAIL ? MOST_WEIGHT : LEAST_WEIGHT) &&
        last >= first_extreme_bin(bin, tail_weight(distances, bin, left))) {
      distances->top = bin;
      distances->n_cells -= distances->total - left;
      distances->total = left;
    }
    beyond += distances->counts[bin];
    last = bin;
  }
}

static double median_distance(const Distances *distances) {
  int bin = 0;
  for (int below = distances->counts[0]; 2 * below < distances->total;)
    below += distances->counts[++bin];
  return start_of_bin(bin + 1);
}

static double furthest(const CasTails *tails) {
  return fmax(tails->spread.high - tails->centre, tails->centre - tails->spread.low);
}

/* Whether the further half of the cells takes a step that could set extremes apart. */
static gboolean has_long_step(const Distances *distances) {
  for (int last = distances->top, bin = last, beyond = 0; 2 * beyond <= distances->total; bin--) {
    if (last >= first_extreme_bin(bin, LEAST_WEIGHT))
      return TRUE;
    beyond += distances->counts[bin];
    last = distances->counts[bin] > 0 ? bin : last;
  }
  return FALSE;
}

/* A sample and the furthest cell are enough to show that a long column has no extremes. */
static void count_distances(const CasColumn *column, const GArray *rows, const CasTails *tails,
                            Distances *distances) {
  if (rows->len > SAMPLED_ROWS) {
    for (guint i = 0; i < SAMPLED_ROWS; i++)
      add_distance(distances, sampled_value(column, rows, i) - tails->centre);
    add_distance(distances, furthest(tails));
    if (distances->total > 10 * MIN_TAIL && !has_long_step(distances))
      return;
    *distances = (Distances){0};
  }
  for (guint i = 0; i < rows->len; i++)
    add_distance(distances, cas_column_value(column, g_array_index(rows, int, i)) - tails->centre);
}

static void set_limits(CasTails *tails, double reach, double weight) {
  const CasSpread *spread = &tails->spread;
  double growth = exp(ALLOWED_STEP * weight);
  double usual = ALLOWED_DEVIATIONS * spread->deviation;
  tails->limits = (CasLimits){
      tails->centre - reach, tails->centre + reach,
      fmin(spread->mean - usual, tails->centre - growth * (tails->centre - spread->low)),
      fmax(spread->mean + usual, tails->centre + growth * (spread->high - tails->centre))};
}

static void look_for_long_tail(CasTails *tails, const Distances *distances, double first_decile) {
  const CasSpread *spread = &tails->spread;
  double typical = median_distance(distances);
  double root_mean_square = hypot(spread->deviation, spread->mean - tails->centre) *
                            sqrt((double)distances->n_cells / distances->total);
  if (root_mean_square <= LONG_TAIL_RATIO * typical ||
      furthest(tails) <= LONG_TAIL_DEVIATIONS * spread->deviation)
    return;
  /* Amounts, which have a tail on one side only, get nearly their plain logarithm. */
  gboolean one_sided = first_decile > spread->low && tails->centre - spread->low < 2 * typical;
  tails->origin = one_sided ? spread->low : tails->centre;
  tails->width = one_sided ? fmax(first_decile - spread->low, typical / 100) : typical;
}

/* A regression's target, to tell cells that are far out for a reason. */
typedef struct {
  const CasColumn *column; /* or NULL */
  CasSpread spread;
} Witness;

/* Whether the target is far out too, in most rows where the column is beyond this reach. */
static gboolean is_echoed(const Witness *witness, const CasColumn *column, const GArray *rows,
                          double centre, double reach) {
  int balance = 0;
  for (guint i = 0; witness->column && i < rows->len; i++) {
    int row = g_array_index(rows, int, i);
    double distance = fabs(cas_column_value(witness->column, row) - witness->spread.mean);
    if (fabs(cas_column_value(column, row) - centre) > reach)
      balance += distance > ECHO_DEVIATIONS * witness->spread.deviation ? 1 : -1;
  }
  return balance > 0;
}

/* Just short of the first extreme bin. */
static double reach_of(const Distances *distances, double weight) {
  return start_of_bin(first_extreme_bin(distances->top, weight)) * (1 - 1e-6);
}

static void fit_tails(const CasColumn *column, const GArray *rows, const Witness *witness,
                      CasTails *tails) {
  int n_cells = tails->spread.count;
  double first_decile = 0;
  double centre = tails->centre = find_centre(column, rows, &first_decile);
  Distances all = {0};
  count_distances(column, rows, tails, &all);
  if (all.total == 0)
    return;
  Distances kept = all;
  drop_extremes(&kept);
  double weight = tail_weight(&kept, kept.top, kept.total);
  if (kept.total < all.total && is_echoed(witness, column, rows, centre, reach_of(&kept, weight))) {
    kept = all;
    weight = tail_weight(&kept, kept.top, kept.total);
  }
  double reach = reach_of(&kept, weight);
  if (kept.total < all.total)
    tails->spread = cas_column_spread(column, rows, centre - reach, centre + reach);
  tails->n_extreme = n_cells - tails->spread.count;
  set_limits(tails, reach, weight);
  look_for_long_tail(tails, &kept, first_decile);
}

static gboolean is_numeric(const CasProblem *problem, int column, CasRole role) {
  return problem->roles[column] == role &&
         cas_table_column(problem->table, column)->type == CAS_COLUMN_NUMBER;
}

/* Many inputs that start at one value and mostly reach the same height are pixels or the like. One
 * that is nearly always dark has no range or deviation to speak of, so they are judged together:
 * this gives the tails that they share, with a `least_scale` of 0 for other inputs. */
static CasTails find_pixels(const CasProblem *problem, const GArray *rows,
                            const CasSpread *spreads) {
  int n_columns = (int)problem->table->columns->len;
  double low = INFINITY;
  double high = -INFINITY;
  for (int c = 0; c < n_columns; c++)
    if (is_numeric(problem, c, CAS_ROLE_INPUT)) {
      low = MIN(low, spreads[c].low);
      high = MAX(high, spreads[c].high);
    }
  int count = 0;
  int starting_low = 0;
  int reaching_high = 0;
  double variance = 0;
  int widest = -1;
  for (int c = 0; c < n_columns; c++)
    if (is_numeric(problem, c, CAS_ROLE_INPUT)) {
      count++;
      starting_low += spreads[c].low == low;
      reaching_high += spreads[c].high > (low + high) / 2;
      variance += spreads[c].deviation * spreads[c].deviation;
      widest = widest < 0 || spreads[c].deviation > spreads[widest].deviation ? c : widest;
    }
  if (count < MIN_PIXELS || 10 * starting_low < 9 * count || 2 * reaching_high < count)
    return (CasTails){.limits = CAS_NO_LIMITS};
  /* Columns also reach the same height where each has the same code for a gap. */
  CasTails probe = {.spread = spreads[widest]};
  fit_tails(cas_table_column(problem->table, widest), rows, &(Witness){0}, &probe);
  if (probe.n_extreme > 0)
    return (CasTails){.limits = CAS_NO_LIMITS};
  double range = high - low;
  double reach = exp(EXTREME_STEP * LEAST_WEIGHT) * range;
  return (CasTails){.limits = {low - reach, low + reach, low - range, high + range},
                    .least_scale = sqrt(variance / count) / 2};
}

CasTails *cas_problem_tails(const CasProblem *problem, const GArray *rows) {
  const CasTable *table = problem->table;
  g_autofree CasSpread *spreads = cas_table_spreads(table, rows);
  gboolean regression = problem->task == CAS_TASK_REGRESSION;
  Witness target = {regression && is_numeric(problem, problem->target, CAS_ROLE_TARGET)
                        ? cas_table_column(table, problem->target)
                        : NULL,
                    spreads[problem->target]};
  CasTails pixels = find_pixels(problem, rows, spreads);
  CasTails *tails = g_new(CasTails, table->columns->len);
  for (int c = 0; c < (int)table->columns->len; c++) {
    gboolean is_input = is_numeric(problem, c, CAS_ROLE_INPUT);
    tails[c] = is_input ? pixels : (CasTails){.limits = CAS_NO_LIMITS};
    tails[c].spread = spreads[c];
    if (is_input ? pixels.least_scale == 0 : regression && is_numeric(problem, c, CAS_ROLE_TARGET))
      fit_tails(cas_table_column(table, c), rows, is_input ? &target : &(Witness){0}, &tails[c]);
  }
  return tails;
}

CasTails *cas_problem_spreads(const CasProblem *problem, const GArray *rows) {
  g_autofree CasSpread *spreads = cas_table_spreads(problem->table, rows);
  double least_scale = find_pixels(problem, rows, spreads).least_scale;
  CasTails *tails = g_new(CasTails, problem->table->columns->len);
  for (guint c = 0; c < problem->table->columns->len; c++)
    tails[c] = (CasTails){spreads[c], .limits = CAS_NO_LIMITS, .least_scale = least_scale};
  return tails;
}
