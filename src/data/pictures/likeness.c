#include "data/pictures/likeness.h"

#include "data/pictures/resize.h"
#include "data/survey.h"

#include <math.h>

#define SKETCH_PIXELS (CAS_SKETCH_SIDE * CAS_SKETCH_SIDE)

/* Two versions of a picture have sketches that differ by no more than this at any pixel, in the
 * root of the mean square, and as a share of their contrast. */
#define MAX_PIXEL_GAP 6
#define MAX_MEAN_GAP 1.5
#define MAX_GAP_TO_CONTRAST 0.04
/* More pictures that are as alike as that, or a larger share of their class, are simply what that
 * class looks like. */
#define MAX_VERSIONS 5
#define MAX_SHARE_OF_CLASS 0.34
#define MAX_COMPARED 2000

#define NEARLY_BLACK 16

/* The longer sides of pictures that are too small for features, and small enough for pixels. */
#define TINY_SIDE 32
#define SMALL_COLOUR_SIDE 64
#define SMALL_GREY_SIDE 256
/* The share of the contrast that is left in the mean of aligned pictures. */
#define MIN_ALIGNMENT 0.08

static guint64 digest_of(const guint8 *bytes, gsize size) {
  guint64 digest = 0;
  for (gsize at = 0; at < size; at += sizeof digest) {
    guint64 word = 0;
    memcpy(&word, bytes + at, MIN(sizeof word, size - at));
    digest = (digest ^ word) * 0x9e3779b97f4a7c15;
    digest ^= digest >> 29;
  }
  return digest;
}

CasLikeness cas_likeness_of(const CasPicture *picture) {
  CasLikeness likeness = {digest_of(picture->pixels, (gsize)3 * picture->width * picture->height),
                          picture->full_width, picture->full_height, .is_grey = picture->is_grey};
  g_autoptr(CasPicture) small =
      cas_picture_resize(picture, CAS_SKETCH_SIDE, CAS_SKETCH_SIDE, CAS_FRAME_STRETCH);
  int sums[3] = {0};
  for (int i = 0; i < SKETCH_PIXELS; i++) {
    const guint8 *pixel = small->pixels + (gsize)3 * i;
    likeness.sketch[i] = cas_luma(pixel);
    for (int c = 0; c < 3; c++)
      sums[c] += pixel[c];
  }
  for (int c = 0; c < 3; c++)
    likeness.colour[c] = sums[c] / SKETCH_PIXELS;
  return likeness;
}

static double mean_of(const CasLikeness *picture) {
  int sum = 0;
  for (int i = 0; i < SKETCH_PIXELS; i++)
    sum += picture->sketch[i];
  return (double)sum / SKETCH_PIXELS;
}

static double variance_of(const CasLikeness *picture) {
  int squares = 0;
  for (int i = 0; i < SKETCH_PIXELS; i++)
    squares += picture->sketch[i] * picture->sketch[i];
  return (double)squares / SKETCH_PIXELS - pow(mean_of(picture), 2);
}

static gboolean are_versions(const CasLikeness *first, const CasLikeness *second) {
  for (int c = 0; c < 3; c++)
    if (ABS(first->colour[c] - second->colour[c]) > MAX_PIXEL_GAP / 2)
      return FALSE;
  int squares = 0;
  /* From the middle, where pictures on one background differ. */
  for (int i = SKETCH_PIXELS / 2; i < 3 * SKETCH_PIXELS / 2; i++) {
    int gap = first->sketch[i % SKETCH_PIXELS] - second->sketch[i % SKETCH_PIXELS];
    if (ABS(gap) > MAX_PIXEL_GAP)
      return FALSE;
    squares += gap * gap;
  }
  return sqrt((double)squares / SKETCH_PIXELS) <
         fmin(MAX_MEAN_GAP, MAX_GAP_TO_CONTRAST * sqrt(variance_of(first)));
}

static int root_of(int *parents, int index) {
  while (parents[index] != index)
    index = parents[index] = parents[parents[index]];
  return index;
}

typedef struct {
  double mean;
  int index;
} Entry;

static int darkest_first(gconstpointer a, gconstpointer b) {
  const Entry *first = a;
  const Entry *second = b;
  return first->mean != second->mean ? 2 * (first->mean > second->mean) - 1
                                     : first->index - second->index;
}

/* For each picture, the first of those that it is linked to as a version. */
static int *link_versions(const CasLikeness *pictures, int count, GArray *distinct) {
  int *parents = g_new0(int, count);
  for (int i = 0; i < count; i++)
    parents[i] = i;
  g_array_sort(distinct, darkest_first);
  const Entry *all = (const Entry *)distinct->data;
  for (guint a = 0; a < distinct->len; a++)
    for (guint b = a + 1;
         b < MIN(distinct->len, a + MAX_COMPARED) && all[b].mean - all[a].mean < MAX_MEAN_GAP; b++)
      if (are_versions(&pictures[all[a].index], &pictures[all[b].index])) {
        int first = root_of(parents, all[a].index);
        int second = root_of(parents, all[b].index);
        parents[MAX(first, second)] = MIN(first, second);
      }
  for (int i = 0; i < count; i++)
    parents[i] = root_of(parents, i);
  return parents;
}

int *cas_find_copies(const CasLikeness *pictures, int count, const int *classes) {
  g_autofree int *copies = g_new0(int, count);
  g_autofree int *class_sizes = g_new0(int, count);
  g_autoptr(GHashTable) firsts = g_hash_table_new(g_int64_hash, g_int64_equal);
  g_autoptr(GArray) distinct = g_array_new(FALSE, FALSE, sizeof(Entry));
  for (int i = 0; i < count; i++) {
    int first = GPOINTER_TO_INT(g_hash_table_lookup(firsts, &pictures[i].digest));
    copies[i] = first ? first - 1 : i;
    if (first)
      continue;
    g_hash_table_insert(firsts, (gpointer)&pictures[i].digest, GINT_TO_POINTER(i + 1));
    g_array_append_vals(distinct, &(Entry){mean_of(&pictures[i]), i}, 1);
    class_sizes[classes ? classes[i] : 0]++;
  }
  g_autofree int *versions = link_versions(pictures, count, distinct);
  g_autofree int *n_versions = g_new0(int, count);
  for (int i = 0; i < count; i++)
    n_versions[versions[i]]++;
  gboolean any = FALSE;
  for (int i = 0; i < count; i++) {
    int first = versions[copies[i]];
    if (n_versions[first] <=
        MIN(MAX_VERSIONS, MAX_SHARE_OF_CLASS * class_sizes[classes ? classes[first] : 0]))
      copies[i] = first;
    any |= copies[i] != i;
  }
  return any ? g_steal_pointer(&copies) : NULL;
}

gboolean cas_is_nearly_black(const CasLikeness *picture) {
  for (int i = 0; i < SKETCH_PIXELS; i++)
    if (picture->sketch[i] > NEARLY_BLACK)
      return FALSE;
  return TRUE;
}

gboolean cas_are_photographs(const CasLikeness *pictures, int count) {
  double sums[SKETCH_PIXELS] = {0};
  double contrast = 0;
  double side = 0;
  gboolean are_grey = TRUE;
  for (int p = 0; p < count; p++) {
    for (int i = 0; i < SKETCH_PIXELS; i++)
      sums[i] += (double)pictures[p].sketch[i] / count;
    contrast += variance_of(&pictures[p]) / count;
    side += MAX(pictures[p].full_width, pictures[p].full_height);
    are_grey &= pictures[p].is_grey;
  }
  side /= count;
  double shared = cas_scatter(sums, NULL, 1, SKETCH_PIXELS).squares / SKETCH_PIXELS;
  return side >= TINY_SIDE && (side > (are_grey ? SMALL_GREY_SIDE : SMALL_COLOUR_SIDE) ||
                               shared < MIN_ALIGNMENT * contrast);
}
