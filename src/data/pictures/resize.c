/* Bicubic resampling, antialiased, in the arithmetic of Pillow, with which pretrained networks were
 * trained. */
#include "data/pictures/resize.h"

#include "pretrained/resnet.h"

#include <math.h>

#define PRECISION 22 /* bits of a weight's fraction */
#define HALF (1 << (PRECISION - 1))

CasPicture *cas_picture_new(int width, int height) {
  CasPicture *picture = g_new(CasPicture, 1);
  *picture =
      (CasPicture){width, height, g_malloc0_n((gsize)width * height, 3), FALSE, width, height};
  return picture;
}

void cas_picture_free(CasPicture *picture) {
  g_free(picture->pixels);
  g_free(picture);
}

/* One axis is resized to `length`, of which `count` pixels from `first` are kept. */
typedef struct {
  double length;
  double first;
  int count;
} Cut;

/* For each pixel that is kept, the source pixels that make it. */
typedef struct {
  int *starts, *counts;
  int *weights; /* `stride` for each */
  gsize stride;
} Taps;

static void clear_taps(Taps *taps) {
  g_free(taps->starts);
  g_free(taps->counts);
  g_free(taps->weights);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Taps, clear_taps)

static double cubic(double x) {
  x = fabs(x);
  return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? -0.5 * (((x - 5) * x + 8) * x - 4) : 0;
}

static Taps find_taps(int n_pixels, double extent, Cut cut) {
  double scale = extent / cut.length;
  double spread = MAX(scale, 1);
  Taps taps = {g_new0(int, cut.count), g_new0(int, cut.count),
               .stride = (gsize)MIN(2 * ceil(2 * spread) + 1, n_pixels)};
  taps.weights = g_new0(int, cut.count *taps.stride);
  for (int i = 0; i < cut.count; i++) {
    double centre = (cut.first + i + 0.5) * scale;
    int start = taps.starts[i] = (int)MAX(centre - 2 * spread + 0.5, 0);
    int count = taps.counts[i] = (int)MIN(centre + 2 * spread + 0.5, n_pixels) - start;
    double total = 0;
    for (int k = 0; k < count; k++)
      total += cubic((start + k - centre + 0.5) / spread);
    for (int k = 0; k < count; k++)
      taps.weights[i * taps.stride + k] =
          (int)lround(cubic((start + k - centre + 0.5) / spread) / total * (1 << PRECISION));
  }
  return taps;
}

static guint8 to_byte(int sum) {
  return CLAMP(sum >> PRECISION, 0, 255);
}

static void resize_line(const guint8 *from, const Taps *taps, int width, guint8 *to) {
  for (int x = 0; x < width; x++) {
    const guint8 *pixel = from + (gsize)3 * taps->starts[x];
    const int *weights = taps->weights + x * taps->stride;
    int red = HALF;
    int green = HALF;
    int blue = HALF;
    for (int k = 0; k < taps->counts[x]; k++, pixel += 3) {
      red += pixel[0] * weights[k];
      green += pixel[1] * weights[k];
      blue += pixel[2] * weights[k];
    }
    *to++ = to_byte(red);
    *to++ = to_byte(green);
    *to++ = to_byte(blue);
  }
}

static void blend_lines(const guint8 *lines, gsize size, const int *weights, int count,
                        int *restrict sums, guint8 *restrict to) {
  for (gsize i = 0; i < size; i++)
    sums[i] = HALF;
  for (int k = 0; k < count; k++, lines += size)
    for (gsize i = 0; i < size; i++)
      sums[i] += lines[i] * weights[k];
  for (gsize i = 0; i < size; i++)
    to[i] = to_byte(sums[i]);
}

/* As torchvision's Resize and CenterCrop do. */
static void cut_centre(double width, double height, Cut *across, Cut *down) {
  across->length = floor((double)across->count * CAS_RESNET_SHORT_SIDE / CAS_RESNET_SIDE);
  down->length = floor((double)down->count * CAS_RESNET_SHORT_SIDE / CAS_RESNET_SIDE);
  if (width * down->length <= height * across->length)
    down->length = floor(across->length * height / width);
  else
    across->length = floor(down->length * width / height);
  across->first = nearbyint((across->length - across->count) / 2);
  down->first = nearbyint((down->length - down->count) / 2);
}

CasPicture *cas_picture_resample(const CasPicture *picture, int reduction, int width, int height,
                                 CasFraming framing) {
  double own_width = reduction > 1 ? picture->full_width : picture->width;
  double own_height = reduction > 1 ? picture->full_height : picture->height;
  if (framing == CAS_FRAME_WITHIN) {
    double scale = fmin(1, fmin(width / own_width, height / own_height));
    width = MAX((int)lround(own_width * scale), 1);
    height = MAX((int)lround(own_height * scale), 1);
  }
  Cut across = {width, 0, width};
  Cut down = {height, 0, height};
  if (framing == CAS_FRAME_CENTRE)
    cut_centre(own_width, own_height, &across, &down);
  g_auto(Taps) columns = find_taps(picture->width, own_width / reduction, across);
  g_auto(Taps) rows = find_taps(picture->height, own_height / reduction, down);

  gsize size = (gsize)3 * width;
  int top = rows.starts[0];
  int n_lines = rows.starts[height - 1] + rows.counts[height - 1] - top;
  g_autofree guint8 *lines = g_malloc0_n(n_lines, size);
  for (int y = 0; y < n_lines; y++)
    resize_line(picture->pixels + (gsize)3 * picture->width * (top + y), &columns, width,
                lines + y * size);
  CasPicture *resized = cas_picture_new(width, height);
  g_autofree int *sums = g_new(int, size);
  for (int y = 0; y < height; y++)
    blend_lines(lines + (rows.starts[y] - top) * size, size, rows.weights + y * rows.stride,
                rows.counts[y], sums, resized->pixels + y * size);
  resized->is_grey = picture->is_grey;
  resized->full_width = picture->full_width;
  resized->full_height = picture->full_height;
  return resized;
}

CasPicture *cas_picture_resize(const CasPicture *picture, int width, int height,
                               CasFraming framing) {
  return cas_picture_resample(picture, 1, width, height, framing);
}

CasPicture *cas_picture_of_bytes(const guint8 *bytes, CasImageShape shape) {
  CasPicture *picture = cas_picture_new(shape.width, shape.height);
  gsize size = (gsize)3 * shape.width * shape.height;
  picture->is_grey = shape.channels == 1;
  for (gsize i = 0; i < size; i++)
    picture->pixels[i] = bytes[picture->is_grey ? i / 3 : i];
  return picture;
}
