/* From each of the background's draws, the columns turn into the explained row's one at a time, and
 * each is credited with the step that the output takes. The steps add up whatever the order. Each
 * order is also walked in reverse, which is exact for interactions of two columns. Neighbouring
 * draws rotate one order, so that every column stands in every place. The error grows with a row's
 * contributions, so an unusual row is walked again from more draws. */
#include "explain/shapley.h"

#include "core/parallel.h"
#include "explain/outputs.h"

/* A row's draws are summed in this many pieces, however many threads there are. */
#define N_PIECES 8
#define BATCH_ROWS 256
/* In standard deviations of the predictions. */
#define UNUSUAL_SIZE 1.5

typedef struct {
  const CasBackground *background;
  const CasDraws *draws;
  const CasShapleyRow *rows;
  GPtrArray *traces; /* one a row, for a wide model */
  double *sums;      /* rows x pieces x inputs */
  GCancellable *cancellable;
} Work;

/* A point on a walk: the step to it is credited to one input, and the step from it to the next. */
typedef struct {
  int arriving, leaving;
} Stop;

/* Mixed rows wait here until there are enough to evaluate. */
typedef struct {
  const CasModel *model;
  int output;
  double *sums;
  float *inputs;
  Stop stops[BATCH_ROWS];
  int count;
} Batch;

static void flush(Batch *batch) {
  double values[BATCH_ROWS];
  if (batch->count > 0)
    cas_evaluate(batch->model, batch->inputs, batch->count, batch->output, values);
  for (int i = 0; i < batch->count; i++) {
    batch->sums[batch->stops[i].arriving] += values[i] / 2;
    batch->sums[batch->stops[i].leaving] -= values[i] / 2;
  }
  batch->count = 0;
}

/* The stops between two rows, whose own values are known. `mixed` starts as the first row. */
static void walk(Batch *batch, float *mixed, const float *to, const int *order, int count,
                 int direction) {
  gsize width = batch->model->network->n_inputs;
  for (int step = 0; step < count - 1; step++, order += direction) {
    cas_copy_input(cas_model_input(batch->model, *order), to, mixed);
    memcpy(batch->inputs + batch->count * width, mixed, width * sizeof(float));
    batch->stops[batch->count++] = (Stop){*order, order[direction]};
    if (batch->count == BATCH_ROWS)
      flush(batch);
  }
}

/* The draw's order, without the inputs in which the rows agree. Returns its length. */
static int find_order(const CasBackground *background, int draw, const float *from, const float *to,
                      int *order) {
  const CasModel *model = background->model;
  int n_inputs = (int)model->inputs->len;
  const int *ring = background->orders + (gsize)(draw / n_inputs % background->n_orders) * n_inputs;
  int count = 0;
  for (int i = 0; i < n_inputs; i++) {
    order[count] = ring[(i + draw) % n_inputs];
    const CasField *input = cas_model_input(model, order[count]);
    count += memcmp(from + input->first_feature, to + input->first_feature,
                    input->n_features * sizeof(float)) != 0;
  }
  return count;
}

static double value_of(const CasBackground *background, int row, int output) {
  return cas_output_value(background->model, cas_background_outputs(background, row), output);
}

static void permute(const Work *work, const CasShapleyRow *row, int first, int end, double *sums) {
  const CasBackground *background = work->background;
  const CasModel *model = background->model;
  gsize width = model->network->n_inputs;
  g_autofree float *inputs = g_new(float, BATCH_ROWS *width);
  g_autofree float *mixed = g_new(float, width);
  g_autofree int *order = g_new0(int, model->inputs->len);
  Batch batch = {model, row->output, sums, inputs, .count = 0};
  for (int draw = first; draw < end && !g_cancellable_is_cancelled(work->cancellable); draw++) {
    const float *from = cas_background_inputs(background, work->draws->rows[draw]);
    int count = find_order(background, draw, from, row->inputs, order);
    if (count == 0)
      continue;
    double start = value_of(background, work->draws->rows[draw], row->output);
    sums[order[0]] += (row->prediction - start) / 2;
    sums[order[count - 1]] += (row->prediction - start) / 2;
    walk(&batch, memcpy(mixed, from, width * sizeof(float)), row->inputs, order, count, 1);
    walk(&batch, memcpy(mixed, from, width * sizeof(float)), row->inputs, order + count - 1, count,
         -1);
  }
  flush(&batch);
}

static void sum_piece(int job, G_GNUC_UNUSED int member, gpointer data) {
  const Work *work = data;
  const CasBackground *background = work->background;
  const CasShapleyRow *row = &work->rows[job / N_PIECES];
  int first = job % N_PIECES * work->draws->count / N_PIECES;
  int end = (job % N_PIECES + 1) * work->draws->count / N_PIECES;
  double *sums = work->sums + (gsize)job * background->model->inputs->len;
  if (!background->traces) {
    permute(work, row, first, end, sums);
    return;
  }
  for (int draw = first; draw < end && !g_cancellable_is_cancelled(work->cancellable); draw++)
    cas_add_secant_shares(background->model, background->traces->pdata[draw],
                          work->traces->pdata[job / N_PIECES], row->output, sums);
}

static void start_row(int index, G_GNUC_UNUSED int member, gpointer data) {
  const Work *work = data;
  const CasBackground *background = work->background;
  const CasModel *model = background->model;
  CasShapleyRow *row = (CasShapleyRow *)&work->rows[index];
  cas_evaluate(model, row->inputs, 1, row->output, &row->prediction);
  row->base = 0;
  for (int draw = 0; draw < background->draws.count; draw++)
    row->base += value_of(background, background->draws.rows[draw], row->output);
  row->base /= background->draws.count;
  if (background->traces)
    work->traces->pdata[index] = cas_trace(model->network, row->inputs);
}

/* What rounding, or other draws than the base's, leave over is shared out by size, so that an idle
 * input keeps its zero. */
static void finish_row(CasShapleyRow *row, const double *sums, gsize n_inputs, int n_draws) {
  double left = row->prediction - row->base;
  double size = 0;
  for (gsize i = 0; i < n_inputs; i++) {
    double sum = 0;
    for (gsize piece = 0; piece < N_PIECES; piece++)
      sum += sums[piece * n_inputs + i];
    row->contributions[i] = sum / n_draws;
    left -= row->contributions[i];
    size += fabs(row->contributions[i]);
  }
  for (gsize i = 0; size != 0 && i < n_inputs; i++)
    row->contributions[i] += left * fabs(row->contributions[i]) / size;
}

static void estimate(Work work, CasShapleyRow *rows, int n_rows, CasTeam *team) {
  gsize n_inputs = work.background->model->inputs->len;
  g_autofree double *sums = g_new0(double, n_inputs *N_PIECES *n_rows);
  work.rows = rows;
  work.sums = sums;
  cas_team_run(team, n_rows * N_PIECES, sum_piece, &work);
  for (int r = 0; r < n_rows; r++)
    finish_row(&rows[r], sums + n_inputs * N_PIECES * r, n_inputs, work.draws->count);
}

static gboolean is_unusual(const CasBackground *background, const CasShapleyRow *row) {
  double variance = 0;
  for (int draw = 0; draw < background->draws.count; draw++)
    variance +=
        pow(value_of(background, background->draws.rows[draw], row->output) - row->base, 2) /
        background->draws.count;
  double squares = 0;
  for (guint i = 0; i < background->model->inputs->len; i++)
    squares += pow(row->contributions[i], 2);
  return fmax(sqrt(squares), fabs(row->prediction - row->base)) > UNUSUAL_SIZE * sqrt(variance);
}

gboolean cas_find_shapley_values(const CasBackground *background, CasShapleyRow *rows, int n_rows,
                                 int threads, GCancellable *cancellable, GError **error) {
  g_autoptr(GPtrArray) traces = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_set_size(traces, n_rows);
  Work work = {background, &background->draws, rows, traces, NULL, cancellable};
  g_autoptr(CasTeam) team = cas_team_new(threads);
  cas_team_run(team, n_rows, start_row, &work);
  estimate(work, rows, n_rows, team);
  work.draws = &background->more_draws;
  for (int r = 0; r < n_rows && work.draws->count > 0; r++)
    if (is_unusual(background, &rows[r]))
      estimate(work, &rows[r], 1, team);
  return !g_cancellable_set_error_if_cancelled(cancellable, error);
}
