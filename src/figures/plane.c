#include "figures/plane.h"

#include "algorithms/encoder.h"
#include "core/error.h"
#include "data/image.h"
#include "figures/axis.h"
#include "figures/memo.h"
#include "figures/plane-choice.h"

/* Among more columns than this, such as an image's, no two say much. */
#define MAX_SLICED_COLUMNS 64
#define MARGIN 0.06
#define FENCE 2         /* interquartile ranges: rows further out are off a slice or a projection */
#define ASSUMED_REACH 2 /* as encoded, where a saved run has no range for a column */

void cas_encode_typical(const CasEncoding *encoding, float *inputs) {
  for (int f = 0; f < (int)encoding->inputs->len; f++) {
    const CasFeature *feature = cas_encoding_input(encoding, f);
    inputs[f] = cas_feature_encode(
        feature, cas_feature_kind_is_categorical(feature->kind) ? CAS_UNSEEN : feature->fill);
  }
}

void cas_encode_along(const CasEncoding *encoding, int input, double value, float *inputs) {
  const CasFeature *along = cas_encoding_input(encoding, input);
  if (cas_feature_kind_is_categorical(along->kind)) {
    inputs[input] = (float)((value - along->offset) * along->factor);
    return;
  }
  const CasField *field = cas_encoding_field(encoding, along->field);
  for (int f = field->first_feature; f < field->first_feature + field->n_features; f++)
    if (!cas_feature_kind_is_categorical(cas_encoding_input(encoding, f)->kind))
      inputs[f] = cas_feature_encode(cas_encoding_input(encoding, f), value);
}

char *cas_input_title(const CasFeature *input) {
  return cas_feature_kind_is_categorical(input->kind) ? cas_feature_label(input)
                                                      : g_strdup(input->column);
}

static gsize width_of(const CasPlane *plane) {
  return plane->encoding->inputs->len;
}

static CasRows copy_kept(const CasRows *kept, gsize n_inputs, gsize n_outputs) {
  gsize count = kept->n_rows;
  return (CasRows){kept->n_rows, g_memdup2(kept->inputs, count * n_inputs * sizeof(float)),
                   g_memdup2(kept->targets, kept->targets ? count * n_outputs * sizeof(float) : 0),
                   .labels = g_memdup2(kept->labels, kept->labels ? count * sizeof(int) : 0)};
}

/* Runs saved before version 4 have only the rows under their surface, if they have one. */
static CasRows gather_rows(const CasSetup *setup) {
  gsize n_inputs = setup->encoding->inputs->len;
  gsize n_outputs = setup->encoding->outputs->len;
  if (setup->kept[CAS_TRAIN])
    return copy_kept(&setup->kept[CAS_TRAIN]->encoded, n_inputs, n_outputs);
  gsize count = setup->scatter->len / (n_inputs + n_outputs);
  CasRows rows = {(int)count, .inputs = g_new(float, count *n_inputs)};
  if (setup->encoding->task == CAS_TASK_CLASSIFICATION)
    rows.labels = g_new(int, count);
  else
    rows.targets = g_new(float, count *n_outputs);
  for (gsize r = 0; r < count; r++) {
    const float *row = &g_array_index(setup->scatter, float, r *(n_inputs + n_outputs));
    memcpy(rows.inputs + r * n_inputs, row, n_inputs * sizeof(float));
    if (rows.labels)
      rows.labels[r] = cas_class_of(row + n_inputs, (int)n_outputs);
    if (rows.targets)
      memcpy(rows.targets + r * n_outputs, row + n_inputs, n_outputs * sizeof(float));
  }
  return rows;
}

static void centre_on_mean(CasPlane *plane) {
  gsize width = width_of(plane);
  memset(plane->centre, 0, width * sizeof(float));
  for (gsize r = 0; r < (gsize)plane->rows.n_rows; r++)
    for (gsize f = 0; f < width; f++)
      plane->centre[f] += plane->rows.inputs[r * width + f] / (float)plane->rows.n_rows;
}

static void choose_axes(CasPlane *plane, const CasRun *run) {
  const CasEncoding *encoding = plane->encoding;
  cas_encode_typical(encoding, plane->centre);
  plane->n_axes = cas_encoding_axes(encoding, plane->inputs);
  if (plane->n_axes > 0)
    return;
  plane->n_axes = MIN((int)width_of(plane), 2);
  if (plane->rows.n_rows == 0) {
    plane->kind = CAS_PLANE_WEIGHTED;
    cas_choose_weighted_pair(encoding,
                             run->encoder ? run->encoder : cas_run_last_frame(run)->event.network,
                             plane->inputs);
    return;
  }
  centre_on_mean(plane);
  plane->kind = CAS_PLANE_SLICE;
  if (encoding->fields->len <= MAX_SLICED_COLUMNS &&
      cas_choose_telling_pair(encoding, &plane->rows, plane->inputs))
    return;
  plane->kind = CAS_PLANE_PROJECTION;
  plane->directions = cas_principal_directions(&plane->rows, (int)width_of(plane), plane->centre);
}

static double value_along(const CasPlane *plane, int axis, gsize row) {
  gsize width = width_of(plane);
  const float *inputs = plane->rows.inputs + row * width;
  if (!plane->directions)
    return cas_feature_decode(cas_encoding_input(plane->encoding, plane->inputs[axis]),
                              inputs[plane->inputs[axis]]);
  double sum = 0;
  for (gsize f = 0; f < width; f++)
    sum += (double)(inputs[f] - plane->centre[f]) * plane->directions[axis * width + f];
  return sum;
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void assume_range(CasPlane *plane, int axis) {
  const CasFeature *feature = cas_encoding_input(plane->encoding, plane->inputs[axis]);
  gboolean is_known = feature->high > feature->low;
  plane->low[axis] = is_known ? feature->low : cas_feature_decode(feature, -ASSUMED_REACH);
  plane->high[axis] = is_known ? feature->high : cas_feature_decode(feature, ASSUMED_REACH);
}

static void place_rows(CasPlane *plane, int axis) {
  gsize count = plane->rows.n_rows;
  g_autofree double *values = g_new(double, count);
  for (gsize r = 0; r < count; r++)
    values[r] = value_along(plane, axis, r);
  g_autofree double *sorted = g_memdup2(values, count * sizeof(double));
  qsort(sorted, count, sizeof(double), compare_doubles);
  double low = sorted[0];
  double high = sorted[count - 1];
  double fence = FENCE * (sorted[3 * count / 4] - sorted[count / 4]);
  if (plane->kind != CAS_PLANE_WHOLE && fence > 0) {
    low = fmax(low, sorted[count / 4] - fence);
    high = fmin(high, sorted[3 * count / 4] + fence);
  }
  double span = high - low;
  double margin = span > 0 ? MARGIN * span : 1;
  plane->low[axis] = low - margin;
  plane->high[axis] = high + margin;
  for (gsize r = 0; r < count; r++)
    plane->places[2 * r + axis] = (float)((values[r] - plane->low[axis]) / (span + 2 * margin));
}

static void free_plane(gpointer data) {
  CasPlane *plane = data;
  g_free(plane->centre);
  g_free(plane->directions);
  g_free(plane->rows.inputs);
  g_free(plane->rows.targets);
  g_free(plane->rows.labels);
  g_free(plane->places);
  g_free(plane);
}

const CasPlane *cas_plane_of(CasCanvas *canvas, const CasRun *run) {
  CasMemoKey key = {.subject = "plane", .setup = run->setup};
  CasPlane *plane = cas_memo_find(canvas, key);
  if (plane)
    return plane;
  plane = g_new0(CasPlane, 1);
  plane->encoding = run->setup->encoding;
  plane->rows = gather_rows(run->setup);
  plane->centre = g_new0(float, width_of(plane));
  plane->places = g_new0(float, 2 * (gsize)plane->rows.n_rows);
  choose_axes(plane, run);
  if (cas_encoder_code_size(run->setup->settings) == 0 &&
      (plane->kind != CAS_PLANE_WHOLE || run->setup->algorithm->takes == CAS_TAKES_PIXELS))
    plane->image = cas_encoding_image(plane->encoding);
  for (int axis = 0; axis < plane->n_axes; axis++)
    (plane->rows.n_rows > 0 ? place_rows : assume_range)(plane, axis);
  return cas_memo_keep(canvas, key, plane, free_plane);
}

static double value_at(const CasPlane *plane, int axis, double place) {
  return plane->low[axis] + place * (plane->high[axis] - plane->low[axis]);
}

void cas_plane_encode(const CasPlane *plane, double across, double up, float *inputs) {
  gsize width = width_of(plane);
  memcpy(inputs, plane->centre, width * sizeof(float));
  for (int axis = 0; axis < plane->n_axes; axis++) {
    double value = value_at(plane, axis, axis == 0 ? across : up);
    if (!plane->directions)
      cas_encode_along(plane->encoding, plane->inputs[axis], value, inputs);
    for (gsize f = 0; plane->directions && f < width; f++)
      inputs[f] += (float)value * plane->directions[axis * width + f];
  }
}

char *cas_plane_title(const CasPlane *plane, int axis) {
  return plane->directions
             ? g_strdup_printf(_("principal component %d"), axis + 1)
             : cas_input_title(cas_encoding_input(plane->encoding, plane->inputs[axis]));
}

char *cas_plane_describe(const CasPlane *plane, gboolean in_full) {
  if (plane->directions)
    return g_strdup(in_full ? _("the inputs’ first two principal components")
                            : _("principal components"));
  g_autofree char *across = cas_plane_title(plane, 0);
  if (plane->n_axes == 1)
    return g_strdup_printf(_("%s across"), across);
  g_autofree char *up = cas_plane_title(plane, 1);
  if (!in_full || plane->kind == CAS_PLANE_WHOLE)
    return g_strdup_printf(_("%s across, %s up"), across, up);
  return g_strdup_printf(plane->kind == CAS_PLANE_SLICE
                             ? _("%s across, %s up (the most telling pair; others average)")
                             : _("%s across, %s up (the largest weights; others typical)"),
                         across, up);
}

char *cas_plane_describe_place(const CasPlane *plane, double across, double up) {
  GString *text = g_string_new(NULL);
  for (int axis = 0; axis < plane->n_axes; axis++) {
    g_autofree char *title = cas_plane_title(plane, axis);
    const CasFeature *feature = cas_encoding_input(plane->encoding, plane->inputs[axis]);
    CasAxis scale = {title, plane->low[axis], plane->high[axis],
                     .is_date = !plane->directions && feature->kind == CAS_FEATURE_TREND};
    g_autofree char *value = cas_axis_describe(&scale, value_at(plane, axis, axis ? up : across));
    g_string_append_printf(text, "%s%s: %s", axis ? "\n" : "", title, value);
  }
  return g_string_free(text, FALSE);
}
