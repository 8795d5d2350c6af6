/* The contributions of a picture's values, put where they come from. A pixel's has its place. A
 * feature is the mean of one channel of the pretrained network's last layer, so its contribution is
 * spread by where that channel is active, as in the class activation maps of
 * Zhou et al. (2016). */
#include "explain/picture-map.h"

#include "core/error.h"
#include "data/pictures/rows.h"
#include "explain/wording.h"
#include "pretrained/extractor.h"

#define SLOPE_DRAWS 48
/* Pixels are blurred over this share of the picture's longer side. */
#define BLUR (1.0 / 32)
/* Of the features' length. Devices differ by much less, and two pictures by much more. */
#define FEATURE_TOLERANCE 0.02
#define THIRDS 3

/* Along `count` values that lie `stride` apart. Each hands on all that it has, so the sum stays. */
static void blur_line(double *values, int count, gsize stride, double deviation) {
  g_autofree double *blurred = g_new0(double, count);
  int reach = (int)ceil(3 * deviation);
  for (int from = 0; from < count; from++) {
    int first = MAX(from - reach, 0);
    int last = MIN(from + reach, count - 1);
    double total = 0;
    for (int to = first; to <= last; to++)
      total += exp(-pow((to - from) / deviation, 2) / 2);
    for (int to = first; to <= last; to++)
      blurred[to] += values[from * stride] * exp(-pow((to - from) / deviation, 2) / 2) / total;
  }
  for (int i = 0; i < count; i++)
    values[i * stride] = blurred[i];
}

static void allot(CasPictureMap *map, int width, int height) {
  map->width = width;
  map->height = height;
  map->shares = g_new0(double, (gsize)width *height);
}

/* Neighbouring pixels say much the same and share their weight by chance, hence the blur. */
static void place_pixels(CasPictureMap *map, const CasPictureFormat *format) {
  allot(map, format->shape.width, format->shape.height);
  for (int value = 0; value < format->n_values; value++)
    map->shares[value / format->shape.channels] += map->contributions->contributions[value];
  double deviation = BLUR * MAX(map->width, map->height);
  for (gsize y = 0; y < (gsize)map->height; y++)
    blur_line(map->shares + y * map->width, map->width, 1, deviation);
  for (int x = 0; x < map->width; x++)
    blur_line(map->shares + x, map->height, map->width, deviation);
}

/* How the output follows each feature between the background's rows and this one, by least squares.
 */
static double *find_slopes(const CasContributions *row, int n_features) {
  const CasBackground *background = row->background;
  const CasModel *model = background->model;
  g_autofree float *inputs = g_new0(float, model->network->n_inputs);
  cas_cases_encode(row->rows->prediction->cases, row->row, inputs);
  g_autofree CasNodeState *to = cas_trace(model->network, inputs);
  g_autofree double *squares = g_new0(double, n_features);
  double *slopes = g_new0(double, n_features);
  int count = MIN(SLOPE_DRAWS, background->draws.count);
  for (int draw = 0; draw < count; draw++) {
    int other = background->draws.rows[draw * background->draws.count / count];
    g_autofree CasNodeState *from =
        cas_trace(model->network, cas_background_inputs(background, other));
    g_autofree double *shares = g_new0(double, model->inputs->len);
    cas_add_secant_shares(model, from, to, row->output, shares);
    for (int f = 0; f < n_features; f++) {
      double step = row->values[f] - cas_background_value(background, other, f);
      slopes[f] += shares[f] * step;
      squares[f] += step * step;
    }
  }
  for (int f = 0; f < n_features; f++)
    slopes[f] = squares[f] > 0 ? slopes[f] / squares[f] : 0;
  return slopes;
}

static gboolean are_same_features(const float *found, const double *known, int count) {
  double distance = 0;
  double length = 0;
  for (int f = 0; f < count; f++) {
    distance += pow(found[f] - known[f], 2);
    length += pow(known[f], 2);
  }
  return sqrt(distance) <= FEATURE_TOLERANCE * sqrt(length);
}

/* What the slopes leave of the contributions is for the features that the average picture has. It
 * goes by each place's activity, so that an empty wall is not credited with what it lacks. */
static void spread(CasPictureMap *map, const float *channels, int count) {
  g_autofree double *slopes = find_slopes(map->contributions, count);
  int n_places = map->width * map->height;
  g_autofree double *activity = g_new0(double, n_places);
  double all_activity = 0;
  double rest = 0;
  for (int f = 0; f < count; f++)
    rest += map->contributions->contributions[f];
  for (int place = 0; place < n_places; place++, channels += count) {
    for (int f = 0; f < count; f++) {
      map->shares[place] += slopes[f] * channels[f] / n_places;
      activity[place] += fabs(slopes[f] * channels[f]);
    }
    rest -= map->shares[place];
    all_activity += activity[place];
  }
  for (int place = 0; place < n_places; place++)
    map->shares[place] +=
        rest * (all_activity > 0 ? activity[place] / all_activity : 1.0 / n_places);
}

static gboolean place_features(CasPictureMap *map, const CasResnet *resnet,
                               GCancellable *cancellable, GError **error) {
  const CasContributions *row = map->contributions;
  CasExtraction extraction = {map->picture->width, map->picture->height, "cpu", .n_pictures = 1};
  allot(map, cas_resnet_map_side(resnet, extraction.width),
        cas_resnet_map_side(resnet, extraction.height));
  int count = resnet->n_features;
  g_autofree float *features = g_new0(float, count);
  g_autofree float *channels = g_new0(float, (gsize)count * map->width * map->height);
  g_autoptr(CasExtractor) extractor = cas_extractor_new(resnet, &extraction, cancellable, error);
  if (!extractor || !cas_extractor_run(extractor, map->picture->pixels, 1, features, channels,
                                       cancellable, error))
    return FALSE;
  g_autofree char *name = cas_explained_row_name(row->rows, row->row);
  if (count != row->rows->model->encoding->pictures->n_values ||
      !are_same_features(features, row->values, count))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("“%s” has changed since it was read. Choose the pictures again (--data)."),
                    name);
  spread(map, channels, count);
  return TRUE;
}

static CasPicture *read_picture(const CasQuestion *question, GError **error) {
  g_autoptr(GError) why_not = NULL;
  CasPicture *picture =
      cas_table_picture(question->rows->prediction->cases->table, question->row, &why_not);
  g_autofree char *name = cas_explained_row_name(question->rows, question->row);
  if (!picture)
    cas_error_set(error, CAS_ERROR_DATA,
                  _("“%s” cannot be read: %s. A map needs the picture itself (--data)."), name,
                  why_not->message);
  return picture;
}

CasPictureMap *cas_picture_map_new(const CasQuestion *question, GCancellable *cancellable,
                                   GError **error) {
  const CasModel *model = question->rows->model;
  const CasPictureFormat *format = model->encoding->pictures;
  if (!format) {
    cas_error_set(error, CAS_ERROR_FIGURE, _("This model did not learn from pictures."));
    return NULL;
  }
  g_autoptr(CasPictureMap) map = g_atomic_rc_box_new0(CasPictureMap);
  map->picture = read_picture(question, error);
  map->contributions = map->picture ? cas_contributions_new(question, cancellable, error) : NULL;
  if (!map->contributions)
    return NULL;
  if (map->contributions->is_edited) {
    cas_error_set(error, CAS_ERROR_USAGE,
                  _("A map shows the picture as it is, so it takes no --value."));
    return NULL;
  }
  for (guint input = format->n_values; input < model->inputs->len; input++)
    map->others += map->contributions->contributions[input];
  if (!format->features) {
    place_pixels(map, format);
    return g_steal_pointer(&map);
  }
  const CasResnet *resnet = cas_background_resnet(question->background, error);
  return resnet && place_features(map, resnet, cancellable, error) ? g_steal_pointer(&map) : NULL;
}

static void clear(gpointer data) {
  CasPictureMap *map = data;
  g_clear_pointer(&map->contributions, cas_contributions_unref);
  g_clear_pointer(&map->picture, cas_picture_free);
  g_free(map->shares);
}

void cas_picture_map_unref(CasPictureMap *map) {
  g_atomic_rc_box_release_full(map, clear);
}

/* The share of a place, one of `count` along a side, that lies in that third of it. */
static double overlap(int place, int count, int third) {
  double start = (double)third * count / THIRDS;
  return fmax(fmin(place + 1, start + (double)count / THIRDS) - fmax(place, start), 0);
}

static double sum_ninth(const CasPictureMap *map, int ninth) {
  double sum = 0;
  for (int y = 0; y < map->height; y++)
    for (int x = 0; x < map->width; x++)
      sum += map->shares[y * map->width + x] * overlap(x, map->width, ninth % THIRDS) *
             overlap(y, map->height, ninth / THIRDS);
  return sum;
}

static void mention_part(GString *text, const CasPictureMap *map, double sign) {
  static const char *const parts[THIRDS * THIRDS] = {
      N_("its top left"),    N_("its top middle"),    N_("its top right"),
      N_("its middle left"), N_("its centre"),        N_("its middle right"),
      N_("its bottom left"), N_("its bottom middle"), N_("its bottom right")};
  int best = 0;
  for (int ninth = 1; ninth < THIRDS * THIRDS; ninth++)
    best = sign * sum_ninth(map, ninth) > sign * sum_ninth(map, best) ? ninth : best;
  double sum = sum_ninth(map, best);
  g_autofree char *size =
      cas_signed_text(map->contributions->rows->model, map->contributions->output, sum);
  if (sign * sum <= 0 || !strpbrk(size, "123456789"))
    return;
  g_string_append_printf(text,
                         sign > 0 ? _("Raised most by %s (%s).") : _("Lowered most by %s (%s)."),
                         _(parts[best]), size);
  g_string_append_c(text, ' ');
}

char *cas_picture_map_reasons(const CasPictureMap *map) {
  GString *text = g_string_new(NULL);
  mention_part(text, map, 1);
  mention_part(text, map, -1);
  if (map->others != 0) {
    g_autofree char *size =
        cas_signed_text(map->contributions->rows->model, map->contributions->output, map->others);
    g_string_append_printf(text, _("The other columns give %s."), size);
    g_string_append_c(text, ' ');
  }
  return cas_contributions_conclude(map->contributions, text);
}
