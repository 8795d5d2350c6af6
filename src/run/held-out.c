#include "run/held-out.h"

#include "network/metrics.h"
#include "run/error-sizes.h"
#include "run/recorder.h"

/* In rows x weights. Past this, the training rows' bins are those of a sample. */
#define MAX_TRAINING_WORK 2e9
#define MIN_SAMPLED_ROWS 2000
/* A frontier has many points that will never be chosen, and none should keep the user waiting. */
#define ROWS_FOR_OTHER_POINTS 1000

typedef struct {
  const CasSetup *setup;
  const CasDataset *data;
  const CasNetwork *kept;
  /* At most one of these gives outputs for rows that it did not learn from. */
  const CasNetwork *unlearnt;    /* the validation rows' */
  const CasFrontierPoint *point; /* its held rows' */
} Evidence;

/* Outputs for some rows, which are counted through all parts in turn. */
typedef struct {
  GArray *rows; /* int */
  float *outputs;
} Answers;

static void clear_answers(Answers *answers) {
  g_array_unref(answers->rows);
  g_free(answers->outputs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Answers, clear_answers)

/* The part of a row that is counted in that way, and its index there. */
static const CasRows *locate(const CasDataset *data, int row, gsize *index) {
  const CasRows *rows = data->parts;
  for (; row >= rows->n_rows; rows++)
    row -= rows->n_rows;
  *index = row;
  return rows;
}

/* For at most so many of a part's rows, evenly spread. */
static Answers predict_part(const CasDataset *data, CasPart part, const CasNetwork *network,
                            int most) {
  GArray *rows = cas_spread_scored_rows(data, part, most);
  Answers answers = {rows, cas_predict_some_rows(network, &data->parts[part], rows)};
  for (CasPart earlier = 0; earlier < part; earlier++)
    for (guint i = 0; i < rows->len; i++)
      g_array_index(rows, int, i) += data->parts[earlier].n_rows;
  return answers;
}

/* For at most so many of a point's held rows, from row `first` on. */
static Answers take_held(const CasDataset *data, const CasFrontierPoint *point, int first,
                         int most) {
  g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint place = 0; place < point->held_rows->len; place++)
    if (g_array_index(point->held_rows, int, place) >= first)
      g_array_append_val(places, place);
  gsize count = MIN(places->len, (guint)most);
  gsize n_outputs = data->n_outputs;
  Answers answers = {g_array_new(FALSE, FALSE, sizeof(int)), g_new0(float, count *n_outputs + 1)};
  for (gsize i = 0; i < count; i++) {
    guint place = g_array_index(places, guint, i * places->len / count);
    g_array_append_val(answers.rows, g_array_index(point->held_rows, int, place));
    memcpy(answers.outputs + i * n_outputs, point->held_outputs + place * n_outputs,
           n_outputs * sizeof(float));
  }
  return answers;
}

static CasIntervals *find_intervals(const Evidence *evidence) {
  const CasDataset *data = evidence->data;
  int most = cas_most_calibration_rows(data->n_outputs);
  if (evidence->point && !evidence->point->is_kept)
    most = MIN(most, ROWS_FOR_OTHER_POINTS);
  /* In time, only the validation rows were foretold from earlier rows alone, as new ones are. */
  gboolean only_latest =
      evidence->setup->split_by == CAS_SPLIT_TIME && data->parts[CAS_VALIDATION].n_rows > 0;
  g_auto(Answers) answers =
      evidence->point
          ? take_held(data, evidence->point, only_latest ? data->parts[CAS_TRAIN].n_rows : 0, most)
          : predict_part(data, CAS_VALIDATION, evidence->unlearnt, most);
  g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(CasHeldOutRow));
  for (gsize i = 0; i < answers.rows->len; i++) {
    gsize row = 0;
    const CasRows *rows = locate(data, g_array_index(answers.rows, int, i), &row);
    CasHeldOutRow one = {rows->inputs + row * data->n_inputs, answers.outputs + i * data->n_outputs,
                         rows->targets + row * data->n_outputs, rows->folds ? rows->folds[row] : 0};
    g_array_append_val(held, one);
  }
  CasIntervals *intervals = held->len > 0 ? cas_fit_intervals(held, data->n_inputs, data->n_outputs,
                                                              evidence->setup->seed)
                                          : NULL;
  /* The folds' rows chose too, but their networks are weaker than the kept one by more than that.
   */
  if (intervals)
    intervals->chose_network = !evidence->point;
  return intervals;
}

/* The first step that the probability is not above, by the very comparison that a model makes. */
static int find_step(float probability) {
  int step = (int)fmin(fmax((double)probability * CAS_THRESHOLD_STEPS, 1), CAS_THRESHOLD_STEPS);
  while (step < CAS_THRESHOLD_STEPS && probability > cas_step_probability(step))
    step++;
  return step;
}

/* Takes the answers. NULL if they are of no rows. */
static GArray *count_bins(const CasDataset *data, Answers taken) {
  g_auto(Answers) answers = taken;
  if (answers.rows->len == 0)
    return NULL;
  g_autofree CasProbabilityBin *all = g_new0(CasProbabilityBin, CAS_THRESHOLD_STEPS + 1);
  for (gsize i = 0; i < answers.rows->len; i++) {
    gsize row = 0;
    const CasRows *rows = locate(data, g_array_index(answers.rows, int, i), &row);
    int step =
        find_step(cas_second_probability(answers.outputs + i * data->n_outputs, data->n_outputs));
    g_assert(rows->labels);
    all[step].step = step;
    all[step].rows[rows->labels[row]]++;
  }
  GArray *bins = g_array_new(FALSE, FALSE, sizeof(CasProbabilityBin));
  for (int step = 1; step <= CAS_THRESHOLD_STEPS; step++)
    if (all[step].step > 0)
      g_array_append_val(bins, all[step]);
  return bins;
}

static void find_bins(const Evidence *evidence, CasCertainty *certainty) {
  const CasDataset *data = evidence->data;
  const CasNetwork *kept = evidence->kept;
  int most = (int)fmax(MAX_TRAINING_WORK / kept->n_weights, MIN_SAMPLED_ROWS);
  certainty->bins[CAS_TRAIN] = count_bins(data, predict_part(data, CAS_TRAIN, kept, most));
  certainty->bins[CAS_TEST] = count_bins(data, predict_part(data, CAS_TEST, kept, G_MAXINT));
  if (evidence->point)
    certainty->bins[CAS_VALIDATION] =
        count_bins(data, take_held(data, evidence->point, data->parts[CAS_TRAIN].n_rows, G_MAXINT));
  if (!evidence->unlearnt)
    return;
  certainty->bins[CAS_VALIDATION] =
      count_bins(data, predict_part(data, CAS_VALIDATION, kept, G_MAXINT));
  if (evidence->unlearnt != kept)
    certainty->unlearnt_bins =
        count_bins(data, predict_part(data, CAS_VALIDATION, evidence->unlearnt, G_MAXINT));
}

static CasCertainty measure(const Evidence *evidence) {
  CasCertainty certainty = {0};
  if (evidence->setup->encoding->classes->len == 2)
    find_bins(evidence, &certainty);
  else if (evidence->data->task == CAS_TASK_REGRESSION && (evidence->point || evidence->unlearnt))
    certainty.intervals = find_intervals(evidence);
  return certainty;
}

static const CasFrontierPoint *find_point(const CasTrainer *trainer) {
  for (int i = 0; trainer->frontier && i < cas_frontier_length(trainer->frontier); i++) {
    const CasFrontierPoint *point = cas_frontier_point(trainer->frontier, i);
    if (point->trained.network == trainer->best.network && point->held_rows)
      return point;
  }
  return NULL;
}

CasCertainty cas_measure_certainty(const CasSetup *setup, const CasTrainer *trainer) {
  Evidence evidence = {setup, trainer->data, .kept = trainer->best.network};
  CasRowUse use = cas_setup_row_use(setup, CAS_VALIDATION, TRUE);
  if (use == CAS_USE_FOLDS)
    evidence.point = find_point(trainer);
  else if (use == CAS_USE_CHOICE_FIRST && trainer->population)
    /* The best individual as it was before its last training. */
    evidence.unlearnt = cas_population_member(trainer->population, 0)->trained.network;
  else
    evidence.unlearnt = trainer->unlearnt ? trainer->unlearnt : evidence.kept;
  return measure(&evidence);
}

CasCertainty cas_measure_certainty_on_kept_rows(const CasRun *run, const CasNetwork *network) {
  const CasSetup *setup = run->setup;
  CasDataset data = {setup->encoding->task, network->n_inputs, .n_outputs = network->n_outputs,
                     .sequences = setup->encoding->sequences};
  g_autoptr(GPtrArray) codes = g_ptr_array_new_with_free_func(g_free);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    if (!setup->kept[part])
      continue;
    data.parts[part] = setup->kept[part]->encoded;
    if (run->encoder) {
      data.parts[part].inputs = cas_predict_rows(run->encoder, &data.parts[part]);
      g_ptr_array_add(codes, data.parts[part].inputs);
    }
  }
  return measure(&(Evidence){setup, &data, network, .unlearnt = network});
}
