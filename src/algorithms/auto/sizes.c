/* Each fold's student learns from that fold's teacher, so that nothing behind it has seen the rows
 * that score it. Students take as few folds as give enough rows, and every point is scored on
 * those. */
#include "algorithms/auto/sizes.h"

#include "algorithms/algorithm.h"
#include "algorithms/auto/student.h"
#include "algorithms/objective.h"
#include "network/measures.h"
#include "network/trim.h"

/* What goes into the students. */
typedef struct {
  int size;        /* of the largest, unless the linear model is over half of that */
  int n_held;      /* rows that are enough to score them on */
  double n_shown;  /* rows, as in CasCourse, over all folds */
  double work;     /* weights x rows on a small table: of the students, and again of the teachers */
  double revising; /* the share of all that which the chosen network gets again, on all rows */
} Effort;

static const Effort glance = {1000, 300, 2.5e5, 1.5e9, 0};
/* For a user who has asked for a small model, or for thorough work. */
static const Effort care = {4000, 1000, 3e6, 2e10, 0.5};

/* Effort falls with the rows below the first of these, and grows with their root above the second.
 * The work allowed also grows with a large table's cells. */
#define FEW_ROWS 1000.0
#define MANY_ROWS 5000.0
#define MAX_GROWTH 3
#define MANY_CELLS 6e6

/* A student has up to this many lessons for each real row, and meets each at least this often. */
#define LESSONS_A_ROW 20
#define MIN_EPOCHS 16
#define MAX_LESSON_CELLS 5e7
#define MIN_SHOWN 4000
#define MIN_SIZE 10

/* Of the time that is left. The rest is for the scores. */
#define REVISING_TIME 0.7

/* A point has at most this share of the loss of the one before it. */
#define MIN_GAIN 0.995

/* Weights x rows that are worth the wait for a further point, once a run has been cut short. */
#define MAX_LATE_WORK 2e8

/* A network that may become a point. */
typedef struct {
  CasNetwork *network;
  int connections;
  const float *sums;
  const CasFolds *folds; /* that the sums cover */
  double loss;           /* on the shared folds */
} Entry;

typedef struct {
  CasTrainer *trainer;
  const CasSearchResult *result;
  CasFolds shared; /* a view of the first folds, on which all entries have sums */
  CasDataset shared_rows;
  GArray *entries; /* Entry */
  GPtrArray *student_sums;
} Contest;

static void clear_entry(gpointer entry) {
  cas_network_unref(((Entry *)entry)->network);
}

static Entry *entry_at(const Contest *contest, int index) {
  return &g_array_index(contest->entries, Entry, index);
}

/* Takes the reference. */
static void enter(Contest *contest, CasNetwork *network, const float *sums, const CasFolds *folds) {
  g_array_append_vals(contest->entries,
                      &(Entry){network, cas_network_connections(network), sums, folds, NAN}, 1);
}

static double count_rows(const CasDataset *data) {
  return (double)data->parts[CAS_TRAIN].n_rows + data->parts[CAS_VALIDATION].n_rows;
}

static CasCourse plan_course(const CasTrainer *trainer, const Effort *effort, double share,
                             const CasNetwork *student, const CasNetwork *teacher) {
  const CasDataset *data = trainer->data;
  double n_rows = count_rows(data);
  double growth = CLAMP(sqrt(n_rows / MANY_ROWS), 1, MAX_GROWTH);
  double work = share * effort->work * fmax(n_rows * data->n_inputs / MANY_CELLS, growth);
  double n_shown = fmin(share * effort->n_shown * fmin(n_rows / FEW_ROWS, 1) * growth,
                        work / student->n_weights);
  double n_lessons = fmin(fmin(LESSONS_A_ROW * fmax(n_rows, FEW_ROWS), n_shown / MIN_EPOCHS),
                          MAX_LESSON_CELLS / (data->n_inputs + data->n_outputs));
  return (CasCourse){{teacher, .n_rows = (int)fmax(n_lessons, 1),
                      .n_made_up = (int)fmin(work / teacher->n_weights, n_lessons)},
                     n_shown,
                     .time_share = 1};
}

/* `largest`, and then round numbers. */
static GArray *list_sizes(int largest, int n_outputs) {
  GArray *sizes = g_array_new(FALSE, FALSE, sizeof(int));
  for (gint64 size = MIN_SIZE, i = 0; size < largest; size = size * (i++ % 3 == 1 ? 5 : 4) / 2)
    if (size >= 2 * (gint64)n_outputs)
      g_array_prepend_vals(sizes, &(int){(int)size}, 1);
  return g_array_prepend_val(sizes, largest);
}

static int count_student_folds(const CasSearchResult *result, const Effort *effort) {
  int count = 0;
  while (count < result->folds->count && result->teachers[count] &&
         result->folds->first_row[count] < effort->n_held)
    count++;
  return count;
}

static void predict_fold(const CasFolds *folds, int fold, const CasNetwork *network, float *sums) {
  const CasDataset *held = folds->held;
  g_autoptr(CasNetwork) unsquashed = cas_network_copy(network);
  unsquashed->groups[unsquashed->n_groups - 1].activation = CAS_ACTIVATION_LINEAR;
  gsize first = folds->first_row[fold];
  cas_network_predict(unsquashed, held->parts->inputs + first * held->n_inputs,
                      folds->first_row[fold + 1] - (int)first, sums + first * held->n_outputs);
}

int cas_best_fold(const CasFolds *folds, const float *sums, const float *yardstick) {
  int best = 0;
  double least = INFINITY;
  for (int f = 0; f < folds->count; f++) {
    double own = 0;
    double other = 0;
    for (int row = folds->first_row[f]; row < folds->first_row[f + 1]; row++) {
      own += cas_folds_row_loss(folds, sums, row);
      other += cas_folds_row_loss(folds, yardstick, row);
    }
    best = own / other < least ? f : best;
    least = fmin(least, own / other);
  }
  return best;
}

/* For each fold, the students (CasNetwork) of each size. A later fold counts only if it gets as far
 * as the first. */
static GPtrArray *train_students(const Contest *contest, const Effort *effort) {
  CasTrainer *trainer = contest->trainer;
  const CasDataset *data = trainer->data;
  const CasFolds *folds = contest->result->folds;
  double size = fmax(effort->size, 2 * (1.0 + data->n_inputs) * data->n_outputs);
  size = fmin(
      size, MIN(cas_connection_limit(trainer), cas_network_connections(trainer->best.network) / 2));
  g_autoptr(GArray) sizes = list_sizes(MAX((int)size, data->n_outputs), data->n_outputs);
  int n_folds = count_student_folds(contest->result, effort);
  GPtrArray *by_fold = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  for (int f = 0; f < n_folds && cas_may_go_on(trainer); f++) {
    g_autoptr(CasNetwork) student = cas_student_new(trainer, (int)size);
    CasCourse course =
        plan_course(trainer, effort, 1.0 / n_folds, student, contest->result->teachers[f]);
    course.syllabus.held_fold = folds->ids[f];
    course.time_share = 1 / (n_folds - f + n_folds * fmax(effort->revising, 1 - REVISING_TIME));
    if (course.n_shown < MIN_SHOWN)
      break;
    g_autoptr(GPtrArray) students = cas_student_train(trainer, student, &course, sizes);
    if (students->len == 0 || (f > 0 && students->len < sizes->len))
      break;
    g_array_set_size(sizes, students->len);
    g_ptr_array_add(by_fold, g_steal_pointer(&students));
  }
  return by_fold;
}

static void enter_students(Contest *contest, const Effort *effort) {
  g_autoptr(GPtrArray) by_fold = train_students(contest, effort);
  if (by_fold->len == 0)
    return;
  GPtrArray *const *students = (GPtrArray *const *)by_fold->pdata;
  CasFolds *folds = &contest->shared;
  folds->count = (int)by_fold->len;
  contest->shared_rows.parts->n_rows = cas_folds_n_rows(folds);
  folds->held = &contest->shared_rows;
  for (guint i = 0; i < students[0]->len; i++) {
    float *sums = g_new(float, (gsize)cas_folds_n_rows(folds) * folds->held->n_outputs);
    g_ptr_array_add(contest->student_sums, sums);
    for (int f = 0; f < folds->count; f++)
      predict_fold(folds, f, students[f]->pdata[i], sums);
    int best = cas_best_fold(folds, sums, contest->result->sums);
    enter(contest, cas_network_trim(students[best]->pdata[i]), sums, folds);
  }
}

static int compare_entries(gconstpointer a, gconstpointer b) {
  const Entry *first = a;
  const Entry *second = b;
  return first->connections != second->connections
             ? first->connections - second->connections
             : (first->loss > second->loss) - (first->loss < second->loss);
}

/* Leaves those within the limit that no smaller one beats, in order. */
static void keep_unbeaten(Contest *contest, int limit) {
  GArray *entries = contest->entries;
  for (int i = 0; i < (int)entries->len; i++)
    entry_at(contest, i)->loss = cas_folds_loss(&contest->shared, entry_at(contest, i)->sums);
  g_array_sort(entries, compare_entries);
  for (int i = 0; i < (int)entries->len; i++) {
    const Entry *entry = entry_at(contest, i);
    if (entry->connections > limit || entry->loss >= (i > 0 ? MIN_GAIN * entry[-1].loss : INFINITY))
      g_array_remove_index(entries, i--);
  }
  if (entries->len >= CAS_MAX_FRONTIER_POINTS)
    g_array_remove_range(entries, 0, entries->len + 1 - CAS_MAX_FRONTIER_POINTS);
}

static const CasValidated *find_linear(const CasSearchResult *result) {
  const CasValidated *best = NULL;
  double least = INFINITY;
  for (int c = 0; c < result->n_candidates; c++) {
    const CasValidated *candidate = &result->candidates[c];
    double loss = cas_network_hidden_units(candidate->network) == 0
                      ? cas_folds_loss(result->folds, candidate->sums)
                      : INFINITY;
    best = loss < least ? candidate : best;
    least = fmin(least, loss);
  }
  return best;
}

static Entry *smallest_good_entry(const Contest *contest) {
  const CasSearchResult *result = contest->result;
  double least = INFINITY;
  for (int i = 0; i < (int)contest->entries->len; i++)
    least = fmin(least, entry_at(contest, i)->loss);
  double most = least + cas_folds_standard_error(result->folds, result->sums, NULL);
  int index = 0;
  while (entry_at(contest, index)->loss > most)
    index++;
  return entry_at(contest, index);
}

/* Like the committee, the chosen network ends by learning from all rows. */
static void revise(CasTrainer *trainer, Entry *entry) {
  if (entry->network->sources || !cas_may_go_on(trainer))
    return;
  CasCourse course =
      plan_course(trainer, &care, care.revising, entry->network, trainer->best.network);
  course.time_share = REVISING_TIME;
  CasNetwork *revised =
      course.n_shown >= MIN_SHOWN ? cas_student_revise(trainer, entry->network, &course) : NULL;
  if (!revised)
    return;
  cas_network_unref(entry->network);
  entry->network = revised;
}

static void note_held_rows(CasFrontierPoint *point, const Entry *entry) {
  const CasDataset *held = entry->folds->held;
  gsize n_rows = cas_folds_n_rows(entry->folds);
  if (held->parts->labels && held->n_outputs > 2)
    return;
  point->held_rows = g_array_new(FALSE, FALSE, sizeof(int));
  g_array_append_vals(point->held_rows, entry->folds->source_row, n_rows);
  point->held_outputs = g_memdup2(entry->sums, n_rows * held->n_outputs * sizeof(float));
  for (gsize row = 0; held->parts->labels && row < n_rows; row++)
    cas_squash_sums(point->held_outputs + row * held->n_outputs, held->n_outputs);
}

static CasFrontierPoint make_point(const CasTrainer *trainer, const Entry *entry) {
  const CasDataset *data = trainer->data;
  int n_validation = data->parts[CAS_VALIDATION].n_rows;
  CasFrontierPoint point = {{cas_network_ref(entry->network), trainer->best.measures},
                            entry->connections + trainer->fixed_connections,
                            .loss = entry->loss};
  CasTrainer receiver = {.data = data};
  cas_folds_publish(entry->folds, entry->sums, &receiver);
  point.out_of_fold = receiver.out_of_fold;
  note_held_rows(&point, entry);
  if (entry->network == trainer->best.network)
    return point;
  point.trained.measures = cas_network_measure(
      entry->network, data, cas_choose_objective(trainer, 0), trainer->backend->threads);
  point.trained.measures.parts[CAS_VALIDATION] =
      cas_folds_validate(entry->folds, entry->sums, n_validation);
  return point;
}

static void keep_point(CasTrainer *trainer, const CasFrontierPoint *point) {
  const CasDataset *data = trainer->data;
  /* Whether there is anything to learn is for the committee to say, on all its rows. */
  trainer->held_out = trainer->best.measures.parts[CAS_VALIDATION];
  cas_trained_set(&trainer->best, &point->trained);
  g_free(trainer->out_of_fold);
  trainer->out_of_fold = g_memdup2(point->out_of_fold, sizeof(float) * data->n_outputs *
                                                           data->parts[CAS_VALIDATION].n_rows);
}

static void publish(const Contest *contest, const Entry *chosen, const CasValidated *linear) {
  CasTrainer *trainer = contest->trainer;
  g_autoptr(CasFrontier) frontier = cas_frontier_new();
  frontier->n_rows = cas_folds_n_rows(&contest->shared);
  frontier->linear_loss = linear ? cas_folds_loss(&contest->shared, linear->sums) : NAN;
  int kept = 0;
  for (int i = 0; i < (int)contest->entries->len; i++) {
    const Entry *entry = entry_at(contest, i);
    if (entry == chosen)
      kept = cas_frontier_length(frontier);
    else if (trainer->outcome != CAS_OUTCOME_RUNNING &&
             count_rows(trainer->data) * entry->network->n_weights > MAX_LATE_WORK)
      continue;
    CasFrontierPoint point = make_point(trainer, entry);
    point.is_kept = entry == chosen;
    g_array_append_val(frontier->points, point);
  }
  if (chosen->network != trainer->best.network)
    keep_point(trainer, cas_frontier_point(frontier, kept));
  if (cas_folds_hold_out(&contest->shared))
    trainer->frontier = g_steal_pointer(&frontier);
}

void cas_find_frontier(CasTrainer *trainer, const CasSearchResult *result) {
  CasNetwork *committee = trainer->best.network;
  int limit = cas_connection_limit(trainer);
  int whole_size = cas_network_connections(committee);
  gboolean holds_out = cas_folds_hold_out(result->folds);
  gboolean wants_small = whole_size > limit || (holds_out && result->wants_smallest);
  if (!holds_out && !wants_small)
    return;
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  g_array_set_clear_func(entries, clear_entry);
  g_autoptr(GPtrArray) student_sums = g_ptr_array_new_with_free_func(g_free);
  Contest contest = {trainer, result, *result->folds, *result->folds->held, entries, student_sums};
  for (int c = 0; c < result->n_candidates; c++)
    enter(&contest, cas_network_trim(result->candidates[c].network), result->candidates[c].sums,
          result->folds);
  if (holds_out && (wants_small || cas_network_hidden_units(committee) > 0))
    enter_students(&contest, wants_small || result->is_thorough ? &care : &glance);
  keep_unbeaten(&contest, MIN(limit, whole_size - 1));
  double whole_loss = cas_folds_loss(&contest.shared, result->sums);
  if (whole_size <= limit && isfinite(whole_loss)) {
    enter(&contest, cas_network_ref(committee), result->sums, result->folds);
    entry_at(&contest, (int)entries->len - 1)->loss = whole_loss;
  }
  const CasValidated *linear = find_linear(result);
  if (entries->len == 0) {
    /* It will be cut to size untrained, which a linear model bears best. */
    if (linear && whole_size > limit)
      cas_trained_set(&trainer->best, &(CasTrained){linear->network, trainer->best.measures});
    return;
  }
  Entry *chosen = holds_out && result->wants_smallest ? smallest_good_entry(&contest)
                                                      : entry_at(&contest, (int)entries->len - 1);
  if (holds_out && chosen->network != committee)
    revise(trainer, chosen);
  publish(&contest, chosen, linear);
}
