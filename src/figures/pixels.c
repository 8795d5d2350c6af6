#include "figures/pixels.h"

#include "core/error.h"
#include "figures/plot.h"

/* In root mean squares. A few huge weights would otherwise leave all the others pale. */
#define FULL_WEIGHT 2.5

CasRect cas_rect_fit(CasRect room, int width, int height) {
  double scale = fmin(room.width / width, room.height / height);
  CasRect box = {.width = fmax(floor(scale * width), 1), .height = fmax(floor(scale * height), 1)};
  box.x = round(room.x + (room.width - box.width) / 2);
  box.y = round(room.y + (room.height - box.height) / 2);
  return box;
}

CasRect cas_patch_box(CasPatch patch, CasRect box, int columns, int rows) {
  return (CasRect){box.x + box.width * patch.x / columns, box.y + box.height * patch.y / rows,
                   box.width * patch.width / columns, box.height * patch.height / rows};
}

typedef struct {
  double black, white;
} Range;

/* An average is dull, so its own range is stretched. */
static Range range_of(const CasEncoding *encoding, gboolean is_average) {
  Range own = {INFINITY, -INFINITY};
  for (int input = 0; is_average && input < (int)encoding->inputs->len; input++) {
    own.black = fmin(own.black, cas_encoding_input(encoding, input)->fill);
    own.white = fmax(own.white, cas_encoding_input(encoding, input)->fill);
  }
  return own.white > own.black ? own
                               : (Range){encoding->pictures->black, encoding->pictures->white};
}

static guint32 shade_of(const CasEncoding *encoding, const float *inputs, int input, Range range) {
  const CasFeature *feature = cas_encoding_input(encoding, input);
  double value = inputs ? cas_feature_decode(feature, inputs[input]) : feature->fill;
  double level = (value - range.black) / (range.white - range.black);
  return (guint32)lround(255 * fmin(fmax(level, 0), 1));
}

void cas_draw_pixels(CasCanvas *canvas, const CasEncoding *encoding, const float *inputs,
                     CasRect box) {
  CasImageShape shape = encoding->pictures->shape;
  Range range = range_of(encoding, !inputs);
  g_autofree guint32 *pixels = g_new(guint32, (gsize)shape.width * shape.height);
  for (int p = 0; p < shape.width * shape.height; p++) {
    guint32 red = shade_of(encoding, inputs, p * shape.channels, range);
    guint32 green = shape.channels == 3 ? shade_of(encoding, inputs, 3 * p + 1, range) : red;
    guint32 blue = shape.channels == 3 ? shade_of(encoding, inputs, 3 * p + 2, range) : red;
    pixels[p] = canvas->theme->is_grey ? (red + 2 * green + blue) / 4 * 0x010101
                                       : red << 16 | green << 8 | blue;
  }
  cas_draw_image(canvas, box, pixels, shape.width, shape.height, FALSE);
}

static int count_nodes(CasImageShape grid) {
  return grid.width * grid.height * grid.channels;
}

static CasPatch find_patch(const CasNetwork *network, int node, int first_node,
                           CasImageShape grid) {
  const CasGroup *group = cas_network_group_of(network, node);
  int left = grid.width, top = grid.height, right = 0, bottom = 0;
  for (int place = 0; place < group->n_sources; place++) {
    int index = cas_network_source(network, group, node, place) - first_node;
    if (index < 0 || index >= count_nodes(grid))
      continue;
    int cell = index / grid.channels;
    left = MIN(left, cell % grid.width);
    right = MAX(right, cell % grid.width + 1);
    top = MIN(top, cell / grid.width);
    bottom = MAX(bottom, cell / grid.width + 1);
  }
  return right > 0 ? (CasPatch){left, top, right - left, bottom - top} : (CasPatch){0};
}

CasWeightImage cas_weights_from_grid(const CasNetwork *network, int node, int first_node,
                                     CasImageShape grid) {
  CasPatch patch = find_patch(network, node, first_node, grid);
  CasWeightImage image = {patch, grid.channels,
                          g_new0(float, (gsize)patch.width *patch.height *grid.channels + 1)};
  const CasGroup *group = cas_network_group_of(network, node);
  const float *weights = cas_network_weights_into(network, node) + 1;
  for (int place = 0; place < group->n_sources; place++) {
    int index = cas_network_source(network, group, node, place) - first_node;
    int cell = index / grid.channels;
    int own = (cell / grid.width - patch.y) * patch.width + cell % grid.width - patch.x;
    if (index >= 0 && index < count_nodes(grid))
      image.weights[own * grid.channels + index % grid.channels] += weights[place];
  }
  return image;
}

CasWeightImage cas_weights_from_pixels(const CasNetwork *network, int node, CasImageShape image) {
  CasWeightImage own = cas_weights_from_grid(network, node, 0, image);
  if (own.patch.width > 0)
    return own;
  float *shares = g_new0(float, node + 1);
  shares[node] = 1;
  for (int unit = node; unit >= network->n_inputs; unit--) {
    const CasGroup *group = cas_network_group_of(network, unit);
    const float *weights = cas_network_weights_into(network, unit) + 1;
    for (int place = 0; shares[unit] != 0 && place < group->n_sources; place++)
      shares[cas_network_source(network, group, unit, place)] += shares[unit] * weights[place];
  }
  cas_weight_image_clear(&own);
  return (CasWeightImage){{0, 0, image.width, image.height}, image.channels, shares};
}

void cas_weight_image_clear(CasWeightImage *image) {
  g_clear_pointer(&image->weights, g_free);
}

static double weight_at(const CasWeightImage *image, int cell, int channel) {
  double sum = 0;
  for (int c = 0; c < image->channels; c++)
    sum += channel == CAS_ALL_CHANNELS || c == channel ? image->weights[cell * image->channels + c]
                                                       : 0;
  return sum;
}

/* Single channels share one scale, so that they can be compared. */
static double full_weight(const CasWeightImage *image, int channel) {
  int n_cells = image->patch.width * image->patch.height;
  int count = channel == CAS_ALL_CHANNELS ? n_cells : n_cells * image->channels;
  double squares = 0;
  double largest = G_MINFLOAT;
  for (int i = 0; i < count; i++) {
    double weight = channel == CAS_ALL_CHANNELS ? weight_at(image, i, channel) : image->weights[i];
    squares += weight * weight;
    largest = fmax(largest, fabs(weight));
  }
  return squares > 0 ? fmin(largest, FULL_WEIGHT * sqrt(squares / count)) : 1;
}

void cas_draw_weight_image(CasCanvas *canvas, const CasWeightImage *image, int channel,
                           CasRect box) {
  enum { N_SHADES = 24 }; /* on each side of zero */
  int n_cells = image->patch.width * image->patch.height;
  if (n_cells == 0)
    return;
  guint32 shades[2 * N_SHADES + 1];
  for (int i = 0; i <= 2 * N_SHADES; i++)
    shades[i] = cas_pixel(cas_theme_diverging(canvas->theme, (double)i / N_SHADES - 1));
  double full = full_weight(image, channel);
  g_autofree guint32 *pixels = g_new(guint32, n_cells);
  for (int cell = 0; cell < n_cells; cell++) {
    double level = weight_at(image, cell, channel) / full;
    pixels[cell] = shades[isnan(level) ? N_SHADES : lround(N_SHADES * (1 + CLAMP(level, -1, 1)))];
  }
  cas_draw_image(canvas, box, pixels, image->patch.width, image->patch.height, FALSE);
}

void cas_read_out_weight_image(CasCanvas *canvas, const CasWeightImage *image, int channel,
                               CasRect box, const char *name) {
  CasPatch patch = image->patch;
  if (patch.width == 0)
    return;
  int x = (int)CLAMP((canvas->pointer_x - box.x) / box.width * patch.width, 0, patch.width - 1);
  int y = (int)CLAMP((canvas->pointer_y - box.y) / box.height * patch.height, 0, patch.height - 1);
  cas_set_readout(canvas, _("%s\nColumn %d, row %d\nWeight: %+.3g"), name, patch.x + x + 1,
                  patch.y + y + 1, weight_at(image, y * patch.width + x, channel));
}

void cas_draw_weights_caption(CasCanvas *canvas, CasRect line, const char *remark) {
  const char *const labels[] = {_("Positive weight"), _("Negative weight")};
  CasTextStyle style = {0, 0.5, CAS_SMALL_TEXT_SIZE, .colour = &canvas->theme->muted};
  double y = line.y + line.height / 2 + 1;
  for (int i = 0; i < 2 && line.width > 20; i++) {
    cas_fill_rect(canvas, (CasRect){line.x, round(y) - 5, 10, 10},
                  cas_theme_diverging(canvas->theme, 1 - 2 * i));
    style.max_width = line.width - 14;
    cas_draw_text(canvas, line.x + 14, y, labels[i], style);
    line = cas_rect_inset(line, 26 + cas_text_width(canvas, labels[i], style.size), 0, 0, 0);
  }
  if (remark && cas_text_width(canvas, remark, style.size) < line.width)
    cas_draw_text(canvas, line.x + line.width, y, remark,
                  (CasTextStyle){1, 0.5, style.size, .colour = style.colour});
}
