#include "compute/cpu/tracks.h"

#include "compute/cpu/cpu.h"
#include "core/parallel.h"
#include "network/denormals.h"
#include "network/measures.h"

#include <string.h>

/* A slice has about this many steps, or the fewest where it would not stay in the cache. */
#define USUAL_STEPS 32
#define FEWEST_STEPS 8
#define MANY_INPUTS 128
#define MAX_LANES 16

/* A longer sequence lies across the lanes if it and all shorter ones would fill less of them. */
#define MIN_FILLED_SHARE 0.3

/* The slices are dealt out to jobs, each of which has sums of its own. */
#define MAX_JOBS 64

/* Terms x rows below which waking a thread costs more than it saves. */
#define MIN_SHARED_WORK 2e6

typedef struct {
  int row, length;
  int slice, lane, step;
} Sequence;

/* Where one part's sequences go. */
typedef struct {
  GArray *sequences; /* the longest first */
  GArray *slices;    /* CasTracks */
  int rows_left;
} Layout;

static int compare_lengths(gconstpointer a, gconstpointer b) {
  return ((const Sequence *)b)->length - ((const Sequence *)a)->length;
}

static int round_up(int count, int multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

/* Gives the emptiest lane the longest sequence that is left, or else the shortest, while one fits.
 * Those that are left lie from `*first` up to `*end`. */
static void fill_slice(Layout *layout, int lanes, int room, guint *first, guint *end) {
  Sequence *sequences = (Sequence *)layout->sequences->data;
  room = round_up(MAX(room, sequences[*first].length), CAS_STEP_MULTIPLE);
  int loads[MAX_LANES] = {0};
  int n_steps = 0;
  while (*first < *end) {
    int lane = 0;
    for (int other = 1; other < lanes; other++)
      lane = loads[other] < loads[lane] ? other : lane;
    if (loads[lane] + sequences[*end - 1].length > room)
      break;
    Sequence *next =
        &sequences[loads[lane] + sequences[*first].length <= room ? (*first)++ : --*end];
    *next = (Sequence){next->row, next->length, (int)layout->slices->len, lane, loads[lane]};
    loads[lane] += next->length;
    layout->rows_left -= next->length;
    n_steps = MAX(n_steps, loads[lane]);
  }
  g_array_append_vals(layout->slices,
                      &(CasTracks){round_up(n_steps, CAS_STEP_MULTIPLE), NULL, FALSE}, 1);
}

static void lay_across(Layout *layout, int lanes, Sequence *sequence) {
  sequence->slice = (int)layout->slices->len;
  layout->rows_left -= sequence->length;
  CasTracks tracks = {round_up(sequence->length, lanes * CAS_STEP_MULTIPLE) / lanes, NULL, TRUE};
  g_array_append_val(layout->slices, tracks);
}

static Layout lay_out(const CasDataset *data, CasPart part, int lanes) {
  const CasRows *rows = &data->parts[part];
  Layout layout = {g_array_new(FALSE, FALSE, sizeof(Sequence)),
                   g_array_new(FALSE, FALSE, sizeof(CasTracks)), rows->n_rows};
  for (Sequence next = {0}; (next.row += next.length) < rows->n_rows;) {
    next.length = cas_next_start(rows, next.row + 1) - next.row;
    g_array_append_val(layout.sequences, next);
  }
  g_array_sort(layout.sequences, compare_lengths);
  for (guint first = 0, end = layout.sequences->len; first < end;) {
    int longest = g_array_index(layout.sequences, Sequence, first).length;
    if (longest > USUAL_STEPS && layout.rows_left < MIN_FILLED_SHARE * longest * lanes)
      lay_across(&layout, lanes, &g_array_index(layout.sequences, Sequence, first++));
    else
      fill_slice(&layout, lanes, data->n_inputs > MANY_INPUTS ? FEWEST_STEPS : USUAL_STEPS, &first,
                 &end);
  }
  return layout;
}

typedef struct {
  float *floats;
  gsize count;
} Buffer;

typedef struct {
  CasColumnDevice base;
  const CasDataset *data;
  const CasOpLoops *loops;
  GArray *slices[CAS_N_PARTS]; /* CasTracks */
  int n_kept;                  /* the columns that they have room for */
  const CasProgram *program;
  CasTeam *team;
  Buffer *scratches; /* one a member */
  Buffer sums;
} Device;

static gsize column_floats(const CasOpLoops *loops, const CasTracks *tracks) {
  return cas_tracks_stride(tracks->n_steps) * loops->lanes;
}

static float *reserve(Buffer *buffer, gsize count) {
  if (count > buffer->count || !buffer->floats) {
    g_aligned_free(buffer->floats);
    buffer->count = count + count / 4 + 1;
    buffer->floats = g_aligned_alloc(buffer->count, sizeof(float), CAS_CPU_ALIGNMENT);
  }
  return buffer->floats;
}

/* Networks grow a unit at a time, so there is room for the next few. */
static int columns_with_room(const CasDataset *data, int n_frozen) {
  return cas_node_column(data, data->n_inputs + (n_frozen > 0 ? n_frozen + n_frozen / 2 + 8 : 0));
}

static void keep_columns(Device *self, int n_kept) {
  for (int part = 0; part < CAS_N_PARTS; part++)
    for (guint i = 0; i < self->slices[part]->len; i++) {
      CasTracks *tracks = &g_array_index(self->slices[part], CasTracks, i);
      gsize size = column_floats(self->loops, tracks) * sizeof(float);
      float *kept = g_aligned_alloc0(n_kept, size, CAS_CPU_ALIGNMENT);
      if (tracks->kept)
        memcpy(kept, tracks->kept, self->n_kept * size);
      g_aligned_free(tracks->kept);
      tracks->kept = kept;
    }
  self->n_kept = n_kept;
}

static void tracks_load(CasColumnDevice *device, const CasProgram *program) {
  Device *self = (Device *)device;
  self->program = program;
  int n_frozen = program->rules.n_kept - cas_node_column(self->data, self->data->n_inputs);
  if (program->rules.n_kept > self->n_kept)
    keep_columns(self, columns_with_room(self->data, n_frozen));
}

typedef struct {
  Device *device;
  const CasStretch *stretch;
  int n_jobs;
} Jobs;

static void run_job(int index, int member, gpointer data) {
  const Jobs *jobs = data;
  Device *self = jobs->device;
  const GArray *slices = self->slices[jobs->stretch->part];
  gsize n_scratch = self->program->n_columns - self->program->rules.n_kept;
  float *sums = self->sums.floats + (gsize)index * jobs->stretch->n_sums;
  memset(sums, 0, jobs->stretch->n_sums * sizeof(float));
  unsigned mode = cas_flush_denormals();
  for (guint i = index; i < slices->len; i += jobs->n_jobs) {
    const CasTracks *tracks = &g_array_index(slices, CasTracks, i);
    self->loops->run(
        self->program, jobs->stretch, tracks,
        reserve(&self->scratches[member], n_scratch * column_floats(self->loops, tracks)), sums);
  }
  cas_restore_denormals(mode);
}

static gboolean tracks_run(CasColumnDevice *device, const CasStretch *stretch, float *sums,
                           G_GNUC_UNUSED GError **error) {
  Device *self = (Device *)device;
  Jobs jobs = {self, stretch, MIN((int)self->slices[stretch->part]->len, MAX_JOBS)};
  const float *shares = reserve(&self->sums, (gsize)jobs.n_jobs * stretch->n_sums);
  if ((double)self->program->terms->len * self->data->parts[stretch->part].n_rows >=
      MIN_SHARED_WORK)
    cas_team_run(self->team, jobs.n_jobs, run_job, &jobs);
  else
    for (int job = 0; job < jobs.n_jobs; job++)
      run_job(job, 0, &jobs);
  for (int job = 0; job < jobs.n_jobs; job++, shares += stretch->n_sums)
    for (int i = 0; i < stretch->n_sums; i++)
      sums[i] += shares[i];
  return TRUE;
}

static void tracks_free(CasColumnDevice *device) {
  Device *self = (Device *)device;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    for (guint i = 0; i < self->slices[part]->len; i++)
      g_aligned_free(g_array_index(self->slices[part], CasTracks, i).kept);
    g_array_unref(self->slices[part]);
  }
  for (int member = 0; member < cas_team_size(self->team); member++)
    g_aligned_free(self->scratches[member].floats);
  g_free(self->scratches);
  g_aligned_free(self->sums.floats);
  cas_team_free(self->team);
  g_free(self);
}

static void fill_part(const Device *self, CasPart part, const GArray *sequences) {
  gsize lanes = self->loops->lanes;
  const CasTracks *slices = (const CasTracks *)self->slices[part]->data;
  for (guint i = 0; i < self->slices[part]->len; i++) {
    gsize stride = column_floats(self->loops, &slices[i]);
    for (gsize place = 0; place < stride; place++)
      slices[i].kept[CAS_COLUMN_SHARES * stride + place] = 1;
  }
  for (guint i = 0; i < sequences->len; i++) {
    Sequence sequence = g_array_index(sequences, Sequence, i);
    const CasTracks *tracks = &slices[sequence.slice];
    for (int age = 0; age < sequence.length; age++)
      cas_fill_columns(self->data, &self->data->parts[part], sequence.row + age, age,
                       tracks->kept + (sequence.step + age) * (tracks->is_across ? 1 : lanes) +
                           sequence.lane,
                       column_floats(self->loops, tracks));
  }
}

CasColumnDevice *cas_tracks_device_new(const CasDataset *data, const CasPasses *passes,
                                       int threads) {
  static const CasColumnDeviceClass class = {tracks_load, tracks_run, tracks_free};
  Device *self = g_new(Device, 1);
  *self = (Device){{&class, g_strdup("cpu"), .name = cas_cpu_name(passes)},
                   data,
                   passes->ops,
                   .team = cas_team_new(threads)};
  self->scratches = g_new0(Buffer, cas_team_size(self->team));
  Layout layouts[CAS_N_PARTS];
  for (int part = 0; part < CAS_N_PARTS; part++) {
    layouts[part] = lay_out(data, part, self->loops->lanes);
    self->slices[part] = layouts[part].slices;
  }
  keep_columns(self, columns_with_room(data, 0));
  for (int part = 0; part < CAS_N_PARTS; part++) {
    fill_part(self, part, layouts[part].sequences);
    g_array_unref(layouts[part].sequences);
  }
  return &self->base;
}

double cas_tracks_memory(const CasDataset *data, const CasWorkSize *size, int *threads) {
  const CasOpLoops *loops = cas_cpu_instruction_set(0)->ops;
  double all = 0, longest = 0, layouts = 0;
  int n_jobs = 1;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    Layout layout = lay_out(data, part, loops->lanes);
    for (guint i = 0; i < layout.slices->len; i++) {
      double floats = (double)column_floats(loops, &g_array_index(layout.slices, CasTracks, i));
      all += floats;
      longest = MAX(longest, floats);
    }
    n_jobs = MAX(n_jobs, MIN((int)layout.slices->len, MAX_JOBS));
    layouts += 3.0 * layout.sequences->len * sizeof(Sequence);
    g_array_unref(layout.sequences);
    g_array_unref(layout.slices);
  }
  *threads = MIN(*threads, n_jobs);
  /* A live unit has its values, slopes, deltas and earlier values. */
  double n_scratch =
      4.0 * MAX(size->n_hidden + data->n_outputs, size->n_candidates) + CAS_N_ROW_NOTES;
  double n_sums = size->n_weights + (double)size->n_candidates * (data->n_outputs + 1);
  return layouts + sizeof(float) * ((all + longest) * columns_with_room(data, size->n_frozen) +
                                    1.25 * (*threads * longest * n_scratch + n_jobs * n_sums));
}
