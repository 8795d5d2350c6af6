#include "algorithms/auto/student.h"

#include "algorithms/cut.h"
#include "algorithms/objective.h"
#include "network/trim.h"

#define MAX_STEPS 64
#define MAX_STEPS_AN_INPUT 6
#define SAMPLED_ROWS 256
#define TAIL_ROWS 3
/* A step's sum changes by this much between the quantiles on either side. */
#define SHARPNESS 4

/* A block has USUAL_WIDTH units for a student of USUAL_SIZE connections, and never fewer. */
#define N_BLOCKS 4
#define USUAL_WIDTH 12
#define USUAL_SIZE 500.0
#define HIDDEN_RANGE 1.5
#define OUTPUT_RANGE 0.3

#define BATCH_SIZE 128
#define RATE 0.02
#define MAX_LEVERAGE 48
#define REVISING_RATE 0.5
/* For each row. */
#define DECAY 5e-6
#define SPARSITY 3e-6

/* Shares of a course: before the first cut, after the last, and for each further size. */
#define WHOLE_SHARE 0.15
#define SETTLING_SHARE 0.35
#define LATER_SHARE 0.15
#define MIN_CUTS 2
#define MAX_CUTS 12
#define ROWS_A_CUT 5e4

typedef struct {
  int input;
  float centre, width;
} Step;

static int compare_floats(const void *a, const void *b) {
  return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Between evenly spaced quantiles. An input with two values gets none. */
static void place_steps(const CasDataset *data, int input, int n_steps, GArray *steps) {
  const CasRows *rows = &data->parts[CAS_TRAIN];
  float values[SAMPLED_ROWS];
  for (gsize i = 0; i < SAMPLED_ROWS; i++)
    values[i] = rows->inputs[i * rows->n_rows / SAMPLED_ROWS * data->n_inputs + input];
  qsort(values, SAMPLED_ROWS, sizeof(float), compare_floats);
  guint before = steps->len;
  float last = values[TAIL_ROWS];
  for (int s = 1; s <= n_steps; s++) {
    float edge = values[TAIL_ROWS + s * (SAMPLED_ROWS - 1 - 2 * TAIL_ROWS) / n_steps];
    if (edge <= last + 1e-3f)
      continue;
    g_array_append_vals(steps, &(Step){input, (last + edge) / 2, edge - last}, 1);
    last = edge;
  }
  if (steps->len == before + 1)
    g_array_set_size(steps, before);
}

static void add_steps(CasNetwork *student, const CasDataset *data, int most) {
  g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Step));
  int n_steps = MIN(most / data->n_inputs, MAX_STEPS_AN_INPUT);
  for (int input = 0; n_steps > 1 && input < data->n_inputs; input++)
    place_steps(data, input, n_steps, steps);
  if (steps->len > 0)
    cas_network_add_group(student, (int)steps->len, CAS_ACTIVATION_SIGMOID, 0, data->n_inputs);
  for (int i = 0; i < (int)steps->len; i++) {
    Step step = g_array_index(steps, Step, i);
    float *weights = cas_network_weights_into(student, data->n_inputs + i);
    weights[1 + step.input] = SHARPNESS / step.width;
    weights[0] = -step.centre * weights[1 + step.input];
  }
}

static void add_block(CasTrainer *trainer, CasNetwork *student, int n_units,
                      CasActivation activation, double range) {
  int first = student->n_weights;
  int n_sources = student->n_nodes;
  cas_network_add_group(student, n_units, activation, 0, n_sources);
  cas_random_fill(&trainer->random, student->weights + first, student->n_weights - first,
                  range / sqrt(n_sources));
}

/* It has no more hidden units than the best network, which keeps to `max-hidden`. */
CasNetwork *cas_student_new(CasTrainer *trainer, int size) {
  const CasDataset *data = trainer->data;
  int room = cas_network_hidden_units(trainer->best.network);
  int width = (int)fmin(USUAL_WIDTH * sqrt(size / USUAL_SIZE),
                        (double)size / (data->n_inputs + data->n_outputs));
  width = MAX(width, USUAL_WIDTH);
  g_autoptr(CasNetwork) student = cas_network_new(data->n_inputs, data->n_outputs);
  add_steps(student, data, MIN(MAX_STEPS, room - N_BLOCKS * width));
  for (int block = 0; block < N_BLOCKS && room > 0; block++, room -= width)
    add_block(trainer, student, MIN(width, room), CAS_ACTIVATION_SILU, HIDDEN_RANGE);
  add_block(trainer, student, data->n_outputs, cas_choose_output_activation(trainer), OUTPUT_RANGE);
  return cas_network_mask_zeros(student);
}

/* A course under way. */
typedef struct {
  CasTrainer *trainer;
  CasDataset *lessons;
  CasBackend *backend;
  CasFit *fit; /* the latest */
  double rate;
  double n_shown, n_to_show; /* rows: so far, and still planned */
  double time_kept;          /* for whatever follows, in microseconds, as is the next */
  double time_at_start;
} Class;

static void clear_class(Class *class) {
  g_clear_pointer(&class->fit, cas_fit_free);
  g_clear_pointer(&class->backend, cas_backend_free);
  g_clear_pointer(&class->lessons, cas_dataset_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Class, clear_class)

/* A pause moves the deadline, so it counts for nothing here. */
static double time_left(const Class *class) {
  return (double)(class->trainer->deadline - g_get_monotonic_time()) - class->time_kept;
}

static gboolean begin(Class *class, CasTrainer *trainer, const CasCourse *course) {
  *class = (Class){trainer, .n_to_show = course->n_shown};
  class->time_kept = (1 - course->time_share) * time_left(class);
  class->lessons = cas_lessons_new(trainer, &course->syllabus);
  if (!class->lessons)
    return FALSE;
  class->backend = cas_trainer_open_backend(trainer, class->lessons, CAS_PATH_WIDE);
  class->rate = RATE * MIN(MAX_LEVERAGE / cas_input_spread(trainer->data).leverage, 1);
  class->time_at_start = time_left(class);
  return class->backend != NULL;
}

/* Fewer than planned where, at the pace so far, the course would pass its time. */
static int count_epochs(Class *class, double n_planned) {
  double n_rows = class->lessons->parts->n_rows;
  double share = 1;
  if (class->trainer->deadline > 0) {
    double spent = class->time_at_start - time_left(class);
    share = fmin(time_left(class) / fmax(spent, 1) * class->n_shown / class->n_to_show, 1);
  }
  int epochs = (int)fmax(round(share * n_planned / n_rows), 1);
  class->n_shown += epochs * n_rows;
  class->n_to_show = fmax(class->n_to_show - n_planned, 1);
  return epochs;
}

/* Neither biases nor steps are penalised. */
static float *weigh_penalties(const CasNetwork *student) {
  float *penalties = g_new(float, student->n_weights);
  float *next = penalties;
  for (const CasGroup *group = student->groups; group < student->groups + student->n_groups;
       group++)
    for (int w = 0; w < group->n_units * (1 + group->n_sources); w++)
      *next++ =
          (float)(w % (1 + group->n_sources) > 0 && group->activation != CAS_ACTIVATION_SIGMOID);
  return penalties;
}

/* While it settles, the rate fades and no more weights are driven to zero. */
static gboolean learn(Class *class, const CasNetwork *student, double n_planned, gboolean settles) {
  CasTrainer *trainer = class->trainer;
  double n_rows = class->lessons->parts->n_rows;
  int epochs = count_epochs(class, n_planned);
  CasPlan plan = {cas_choose_objective(trainer, 0),
                  {CAS_OPTIMIZER_ADAM, (float)class->rate, (float)(DECAY * n_rows),
                   .sparsity = settles ? 0 : (float)(SPARSITY * n_rows)},
                  /* A phase that reaches its end is measured, which only the last needs. */
                  .rule = {.max_epochs = epochs + !settles}};
  CasFit *fit = cas_fit_new(student, 0, &plan);
  fit->penalties = weigh_penalties(student);
  fit->batching =
      (CasBatching){BATCH_SIZE, cas_random_next(&trainer->random), settles, .is_unchecked = TRUE};
  g_clear_pointer(&class->fit, cas_fit_free);
  class->fit = fit;
  while (fit->phase.epoch < epochs && !fit->phase.finished)
    if (!cas_may_go_on(trainer) ||
        !cas_trainer_goes_on_after(trainer,
                                   cas_backend_fit(class->backend, &fit, 1, 1, &trainer->error)))
      return FALSE;
  return fit->phase.end != CAS_END_DIVERGED;
}

/* The cuts get smaller. Adam's mean square slope of a unit's bias tells how much its sum matters.
 */
static gboolean shrink(Class *class, int size, double n_pruning, double n_settling) {
  int n_cuts = (int)CLAMP(1 + 2 * n_pruning / ROWS_A_CUT, MIN_CUTS, MAX_CUTS);
  double excess = fmax((double)cas_network_connections(class->fit->network) / size, 1);
  for (int left = n_cuts - 1; left >= 0; left--) {
    g_autoptr(CasNetwork) smaller =
        cas_cut_to_size(class->fit->network, class->lessons->parts, class->fit->steps,
                        (int)(size * pow(excess, pow((double)left / n_cuts, 1.5))));
    if (!learn(class, smaller, left > 0 ? n_pruning / (n_cuts - 1) : n_settling, left == 0))
      return FALSE;
  }
  return TRUE;
}

GPtrArray *cas_student_train(CasTrainer *trainer, const CasNetwork *student,
                             const CasCourse *course, const GArray *sizes) {
  GPtrArray *networks = g_ptr_array_new_with_free_func((GDestroyNotify)cas_network_unref);
  g_auto(Class) class = {0};
  if (!begin(&class, trainer, course))
    return networks;
  class.n_to_show *= 1 + LATER_SHARE * (sizes->len - 1);
  if (!learn(&class, student, WHOLE_SHARE * course->n_shown, FALSE))
    return networks;
  for (guint i = 0; i < sizes->len; i++) {
    double pruning = i == 0 ? 1 - WHOLE_SHARE - SETTLING_SHARE : LATER_SHARE / 2;
    double settling = i == 0 ? SETTLING_SHARE : LATER_SHARE / 2;
    if (!shrink(&class, g_array_index(sizes, int, i), pruning * course->n_shown,
                settling * course->n_shown))
      break;
    g_ptr_array_add(networks, cas_network_ref(class.fit->network));
  }
  return networks;
}

/* The first epoch gives the pace. */
CasNetwork *cas_student_revise(CasTrainer *trainer, const CasNetwork *network,
                               const CasCourse *course) {
  g_auto(Class) class = {0};
  if (!begin(&class, trainer, course))
    return NULL;
  class.rate *= REVISING_RATE;
  return learn(&class, network, 0, TRUE) && learn(&class, class.fit->network, course->n_shown, TRUE)
             ? cas_network_ref(class.fit->network)
             : NULL;
}
