#include "algorithms/auto/lessons.h"

#include "algorithms/objective.h"

/* A made-up row lies up to REACH of the way from a real one to the nearest of a few others, and
 * each input a further JITTER of that way to either side. */
#define NEIGHBOUR_TRIES 24
#define REACH 0.5
#define JITTER 0.2

/* The teacher's weights x rows between two looks at the clock. */
#define WORK_A_SHARE 2e8
#define MIN_ROWS_A_SHARE 128

gboolean cas_may_go_on(CasTrainer *trainer) {
  if (trainer->outcome != CAS_OUTCOME_RUNNING)
    return FALSE;
  if (!cas_backend_goes_on(trainer->backend))
    return cas_trainer_end(trainer, CAS_OUTCOME_STOPPED);
  return trainer->deadline == 0 || g_get_monotonic_time() < trainer->deadline ||
         cas_trainer_end(trainer, CAS_OUTCOME_TIME_LIMIT);
}

static gboolean is_usable(const CasRows *rows, gsize row, int held_fold) {
  return held_fold == 0 || rows->folds[row] != held_fold;
}

static int count_usable(const CasDataset *data, int held_fold) {
  int count = 0;
  for (const CasRows *rows = data->parts; rows < data->parts + CAS_TEST; rows++)
    for (int row = 0; row < rows->n_rows; row++)
      count += is_usable(rows, row, held_fold);
  return count;
}

static float *row_of(const CasDataset *lessons, gsize row) {
  return lessons->parts->inputs + row * lessons->n_inputs;
}

/* Evenly spread, since files are often sorted. */
static void copy_real_rows(const CasDataset *data, int held_fold, int n_real, CasDataset *lessons) {
  gsize n_usable = count_usable(data, held_fold);
  gsize n_seen = 0;
  gsize place = 0;
  for (const CasRows *rows = data->parts; rows < data->parts + CAS_TEST; rows++)
    for (gsize row = 0; row < (gsize)rows->n_rows; row++) {
      if (!is_usable(rows, row, held_fold) || ++n_seen * n_real < (place + 1) * n_usable)
        continue;
      memcpy(row_of(lessons, place), rows->inputs + row * data->n_inputs,
             data->n_inputs * sizeof(float));
      for (int o = 0; o < data->n_outputs; o++)
        lessons->parts->targets[place * data->n_outputs + o] =
            cas_rows_target(rows, data->n_outputs, row, o);
      place++;
    }
}

static const float *find_neighbour(const CasDataset *lessons, int n_real, const float *row,
                                   CasRandom *random) {
  const float *nearest = row;
  float least = INFINITY;
  for (int i = 0; i < NEIGHBOUR_TRIES; i++) {
    const float *other = row_of(lessons, cas_random_below(random, n_real));
    float distance = 0;
    for (int input = 0; input < lessons->n_inputs && distance < least; input++)
      distance += fabsf(other[input] - row[input]);
    if (distance > 0 && distance < least) {
      least = distance;
      nearest = other;
    }
  }
  return nearest;
}

static void make_up_row(const CasDataset *lessons, int n_real, int row, CasRandom *random) {
  const float *parent = row_of(lessons, cas_random_below(random, n_real));
  const float *neighbour = find_neighbour(lessons, n_real, parent, random);
  float *made = row_of(lessons, row);
  float way = (float)(REACH * cas_random_unit(random));
  cas_random_fill(random, made, lessons->n_inputs, JITTER);
  for (int input = 0; input < lessons->n_inputs; input++)
    made[input] = parent[input] + (way + made[input]) * (neighbour[input] - parent[input]);
}

CasDataset *cas_lessons_new(CasTrainer *trainer, const CasSyllabus *syllabus) {
  const CasDataset *data = trainer->data;
  int n_real = MIN(count_usable(data, syllabus->held_fold), syllabus->n_rows);
  int n_rows = n_real + MIN(syllabus->n_made_up, syllabus->n_rows - n_real);
  g_autoptr(CasDataset) lessons = cas_dataset_new(
      CAS_TASK_REGRESSION, data->n_inputs, data->n_outputs, (int[]){n_rows, 0, 0}, &trainer->error);
  if (!lessons) {
    cas_trainer_end(trainer, CAS_OUTCOME_FAILED);
    return NULL;
  }
  copy_real_rows(data, syllabus->held_fold, n_real, lessons);
  g_autoptr(CasNetwork) teacher = cas_network_copy(syllabus->teacher);
  teacher->groups[teacher->n_groups - 1].activation = cas_choose_output_activation(trainer);
  int share = (int)fmin(fmax(WORK_A_SHARE / teacher->n_weights, MIN_ROWS_A_SHARE), n_rows);
  for (int first = n_real; first < n_rows; first += share) {
    if (!cas_may_go_on(trainer))
      return NULL;
    int count = MIN(share, n_rows - first);
    for (int row = first; row < first + count; row++)
      make_up_row(lessons, n_real, row, &trainer->random);
    cas_network_predict(teacher, row_of(lessons, first), count,
                        lessons->parts->targets + (gsize)first * data->n_outputs);
  }
  return g_steal_pointer(&lessons);
}
