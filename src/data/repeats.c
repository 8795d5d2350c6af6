/* Tells copies of rows from rows that agree by chance, as those of a few discrete inputs do. */
#include "data/repeats.h"

#include "data/spread.h"
#include "data/survey.h"

#include <math.h>
#include <string.h>

/* Fewer copies than this share of the rows, or this number, hardly move a score. */
#define MIN_SHARE 0.03
#define MIN_COPIES 5
/* Fewer different rows than this, each many times over, are the levels of a factor. */
#define MANY_GROUPS 30
#define SAMPLED_ROWS 30000
#define SCREENED_INPUTS 3
#define N_PROBES 64
#define COMPARED_CELLS 100000
#define MIN_COMPARED_ROWS 200
/* Rows that differ in no more inputs are neighbours. */
#define NEAR 2
/* Inputs go together, so chance gives more repeats than the estimate says. */
#define LENIENCE 8

typedef struct {
  const CasColumn *const *columns;
  int n_columns;
  const int *rows;
  int n_rows;
} Rows;

/* Gaps are equal, and so are the two zeros. */
static inline double cell(const CasColumn *column, int row) {
  double value = cas_column_value(column, row);
  return isnan(value) ? INFINITY : value + 0.0;
}

/* Of 64 bits, which stand for the rows from here on. */
static guint64 *hash_rows(const Rows *all) {
  guint64 *hashes = g_new0(guint64, all->n_rows + 1);
  for (int first = 0; first < all->n_rows; first += CAS_BLOCK_ROWS)
    for (int c = 0; c < all->n_columns; c++) {
      CasColumn column = *all->columns[c];
      for (int i = first; i < MIN(first + CAS_BLOCK_ROWS, all->n_rows); i++) {
        double value = cell(&column, all->rows[i]);
        guint64 bits = 0;
        memcpy(&bits, &value, sizeof bits);
        bits = (hashes[i] ^ bits ^ bits >> 32) * 0x9e3779b97f4a7c15;
        hashes[i] = bits ^ bits >> 29;
      }
    }
  return hashes;
}

static int *number_hashes(const guint64 *hashes, int count, int *n_groups) {
  int bits = (int)g_bit_storage(count) + 1;
  g_autofree int *slots = g_new0(int, (gsize)1 << bits); /* a group's first row, from 1 */
  int *groups = g_new0(int, count + 1);
  *n_groups = 0;
  for (int i = 0; i < count; i++) {
    gsize slot = hashes[i] >> (64 - bits);
    while (slots[slot] && hashes[slots[slot] - 1] != hashes[i])
      slot = (slot + 1) & (((gsize)1 << bits) - 1);
    groups[i] = slots[slot] ? groups[slots[slot] - 1] : (*n_groups)++;
    slots[slot] = slots[slot] ? slots[slot] : i + 1;
  }
  return groups;
}

int *cas_group_equal_rows(const CasColumn *const *columns, int n_columns, const int *rows,
                          int n_rows, int *n_groups) {
  g_autofree guint64 *hashes = hash_rows(&(Rows){columns, n_columns, rows, n_rows});
  return number_hashes(hashes, n_rows, n_groups);
}

/* Some of the rows, chosen by their hashes, so that each comes with all its copies. */
typedef struct {
  GArray *rows; /* int */
  int *groups;
  int n_groups;
} Sample;

static void clear_sample(Sample *sample) {
  g_array_unref(sample->rows);
  g_free(sample->groups);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, clear_sample)

static Sample take_sample(const Rows *all) {
  g_autofree guint64 *hashes = hash_rows(all);
  guint64 mask = (G_GUINT64_CONSTANT(1) << g_bit_storage(all->n_rows / SAMPLED_ROWS)) / 2 - 1;
  Sample sample = {.rows = g_array_new(FALSE, FALSE, sizeof(int))};
  for (int i = 0; i < all->n_rows; i++)
    if ((hashes[i] & mask) == 0) {
      hashes[sample.rows->len] = hashes[i];
      g_array_append_vals(sample.rows, &all->rows[i], 1);
    }
  sample.groups = number_hashes(hashes, (int)sample.rows->len, &sample.n_groups);
  return sample;
}

typedef struct {
  double independent; /* how many rows would be equal to one, if the inputs were independent */
  double near;        /* and how many, to judge by its neighbours */
} Chance;

/* A neighbour might have been equal to the row, as likely as the values that it lacks are common.
 * `compared` has the values of `count` rows, a column at a time. */
static Chance chance_of(const Rows *all, int row, const double *compared, int count) {
  g_autofree int *distances = g_new0(int, count);
  g_autofree double *odds = g_new(double, count);
  for (int i = 0; i < count; i++)
    odds[i] = (double)all->n_rows / count;
  Chance chance = {all->n_rows, 0};
  for (int c = 0; c < all->n_columns; c++, compared += count) {
    double value = cell(all->columns[c], row);
    int n_equal = 0;
    for (int i = 0; i < count; i++)
      n_equal += compared[i] == value;
    double share = (double)n_equal / count;
    chance.independent *= share;
    for (int i = 0; i < count; i++)
      if (compared[i] != value && ++distances[i] <= NEAR)
        odds[i] *= share;
  }
  for (int i = 0; i < count; i++)
    chance.near += distances[i] > 0 && distances[i] <= NEAR && all->n_columns > NEAR ? odds[i] : 0;
  return chance;
}

static double *gather(const Rows *all, int *count) {
  g_autoptr(GArray) sample =
      cas_survey_places(all->n_rows, MAX(COMPARED_CELLS / all->n_columns, MIN_COMPARED_ROWS));
  *count = (int)sample->len;
  double *values = g_new0(double, (gsize)sample->len * all->n_columns + 1);
  for (gsize c = 0; c < (gsize)all->n_columns; c++)
    for (guint i = 0; i < sample->len; i++)
      values[c * sample->len + i] = cell(all->columns[c], all->rows[g_array_index(sample, int, i)]);
  return values;
}

/* Chance would not make every row come up twice, or four times, or a multiple of that. */
static gboolean are_multiples(const int *sizes, int n_groups) {
  int least = G_MAXINT;
  for (int group = 0; group < n_groups; group++)
    least = MIN(least, sizes[group]);
  for (int group = 0; group < n_groups; group++)
    if (sizes[group] % least != 0)
      return FALSE;
  return least > 1;
}

/* Among the sample's rows that repeat an earlier one, judged by some of them. */
static double count_copies(const Rows *all, const Sample *sample) {
  const int *groups = sample->groups;
  g_autofree int *sizes = g_new0(int, sample->n_groups + 1);
  g_autoptr(GArray) repeats = g_array_new(FALSE, FALSE, sizeof(int));
  for (int i = 0; i < (int)sample->rows->len; i++)
    if (sizes[groups[i]]++ > 0)
      g_array_append_val(repeats, i);
  g_autoptr(GArray) probes = cas_survey_rows(repeats, N_PROBES);
  gboolean copied_whole = are_multiples(sizes, sample->n_groups);
  int count = 0;
  g_autofree double *compared = gather(all, &count);
  int n_copies = 0;
  for (guint p = 0; p < probes->len; p++) {
    int i = g_array_index(probes, int, p);
    Chance chance = chance_of(all, g_array_index(sample->rows, int, i), compared, count);
    n_copies += copied_whole
                    ? sizes[groups[i]] > 1.5 * chance.independent
                    : sizes[groups[i]] - 1 > LENIENCE * MAX(chance.independent, chance.near);
  }
  /* Where most repeats are by chance, the rest are its tail. */
  return 2 * n_copies > (int)probes->len ? (double)repeats->len * n_copies / probes->len : 0;
}

int *cas_find_repeats(const CasColumn *const *inputs, int n_inputs, const int *rows, int n_rows,
                      int *n_groups) {
  /* A few measurements tell most tables' rows apart, which spares them the other columns. */
  g_auto(Sample) screened =
      take_sample(&(Rows){inputs, MIN(n_inputs, SCREENED_INPUTS), rows, n_rows});
  if (n_inputs == 0 || screened.n_groups > (1 - MIN_SHARE / 2) * screened.rows->len)
    return NULL;
  Rows all = {inputs, n_inputs, rows, n_rows};
  g_auto(Sample) sample = take_sample(&all);
  int count = (int)sample.rows->len;
  double needed = MAX(MIN_SHARE * count, MIN_COPIES);
  gboolean is_factor =
      sample.n_groups < MANY_GROUPS && sample.n_groups * sample.n_groups < 2 * count;
  if (count - sample.n_groups < needed || is_factor || count_copies(&all, &sample) < needed)
    return NULL;
  return cas_group_equal_rows(inputs, n_inputs, rows, n_rows, n_groups);
}
