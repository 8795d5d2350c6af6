#include "figures/response.h"

#include "core/error.h"
#include "figures/memo.h"
#include "figures/rule-text.h"

#define N_POINTS 32
#define MAX_SCALED_INPUTS 128
#define MAX_SCALING_WORK 2e8 /* multiply-adds */
#define MAX_BOX_HEIGHT 28
#define PADDING 2.5

typedef struct {
  int output;
  double low, high;
  float sums[N_POINTS];
} Curve;

/* A column of two values has nothing between them. It is known by being scaled to a range of 2. */
static gboolean is_graded(const CasFeature *feature) {
  if (fabs(feature->factor * (feature->high - feature->low) - 2) < 1e-9)
    return FALSE;
  return (feature->kind == CAS_FEATURE_NUMBER || feature->kind == CAS_FEATURE_LOG ||
          feature->kind == CAS_FEATURE_TREND) &&
         feature->high > feature->low;
}

gboolean cas_band_has_response(const CasResponses *responses, const CasBand *band) {
  return responses->network && band->kind == CAS_BAND_INPUT && band->n_nodes == 1 &&
         is_graded(cas_encoding_input(responses->encoding, band->first_node));
}

/* The points are evenly spaced as the network sees them, which spreads out a skewed column. */
static void encode_sweep(const CasEncoding *encoding, int input, float *rows) {
  const CasFeature *swept = cas_encoding_input(encoding, input);
  double first = cas_feature_encode(swept, swept->low);
  double last = cas_feature_encode(swept, swept->high);
  for (int point = 0; point < N_POINTS; point++) {
    double value = cas_feature_decode(swept, first + (last - first) * point / (N_POINTS - 1));
    for (int f = 0; f < (int)encoding->inputs->len; f++) {
      const CasFeature *feature = cas_encoding_input(encoding, f);
      if (cas_feature_kind_is_categorical(feature->kind))
        *rows++ = cas_feature_encode(feature, CAS_UNSEEN);
      else
        *rows++ = cas_feature_encode(
            feature, feature->field == swept->field && is_graded(feature) ? value : feature->fill);
    }
  }
}

/* Sums, since probabilities lie flat wherever the typical row is a clear case. */
static float *predict_sums(const CasNetwork *network, const float *rows) {
  g_autofree CasGroup *groups = g_memdup2(network->groups, network->n_groups * sizeof(CasGroup));
  CasNetwork linear = *network;
  linear.groups = groups;
  gboolean is_relative = groups[network->n_groups - 1].activation == CAS_ACTIVATION_SOFTMAX;
  groups[network->n_groups - 1].activation = CAS_ACTIVATION_LINEAR;
  gsize n_outputs = network->n_outputs;
  float *sums = g_new(float, n_outputs *N_POINTS);
  cas_network_predict(&linear, rows, N_POINTS, sums);
  for (float *row = sums; is_relative && row < sums + N_POINTS * n_outputs; row += n_outputs) {
    float mean = 0;
    for (gsize o = 0; o < n_outputs; o++)
      mean += row[o] / (float)n_outputs;
    for (gsize o = 0; o < n_outputs; o++)
      row[o] -= mean;
  }
  return sums;
}

static const Curve *curve_of(CasCanvas *canvas, const CasResponses *responses, int input) {
  const CasNetwork *network = responses->network;
  CasMemoKey key = {network, "response", .index = input};
  Curve *widest = cas_memo_find(canvas, key);
  if (widest)
    return widest;
  widest = g_new0(Curve, 1);
  g_autofree float *rows = g_new(float, (gsize)network->n_inputs *N_POINTS);
  encode_sweep(responses->encoding, input, rows);
  g_autofree float *sums = predict_sums(network, rows);
  /* Of two classes, each mirrors the other, so all curves are those of the second. */
  for (int output = responses->encoding->classes->len == 2 ? network->n_outputs - 1 : 0;
       output < network->n_outputs; output++) {
    Curve curve = {output, INFINITY, .high = -INFINITY};
    gboolean is_finite = TRUE;
    for (int point = 0; point < N_POINTS; point++) {
      curve.sums[point] = sums[point * network->n_outputs + output];
      curve.low = fmin(curve.low, curve.sums[point]);
      curve.high = fmax(curve.high, curve.sums[point]);
      is_finite &= isfinite(curve.sums[point]) != 0;
    }
    if (is_finite && curve.high - curve.low >= widest->high - widest->low)
      *widest = curve;
  }
  return cas_memo_keep(canvas, key, widest, g_free);
}

double cas_response_swing(CasCanvas *canvas, const CasResponses *responses, const CasBand *band) {
  const Curve *curve = curve_of(canvas, responses, band->first_node);
  return fmax(curve->high - curve->low, G_MINFLOAT);
}

static void widen_scale(CasCanvas *canvas, CasResponses *responses, const CasBand *band) {
  if (cas_band_has_response(responses, band))
    responses->swing = fmax(responses->swing, cas_response_swing(canvas, responses, band));
}

CasResponses cas_responses_of(CasCanvas *canvas, const CasEncoding *encoding,
                              const CasNetwork *network, const CasDiagram *diagram) {
  gboolean reads_columns = network->weights && network->n_inputs == (int)encoding->inputs->len;
  CasResponses responses = {encoding, reads_columns ? network : NULL, 0};
  for (int b = 0; b < diagram->first_hidden; b++)
    widen_scale(canvas, &responses, &diagram->bands[b]);
  /* Otherwise a ripple would fill its box wherever the input that matters is not in view. */
  gboolean scales_all =
      responses.swing > 0 && network->n_inputs <= MAX_SCALED_INPUTS &&
      (double)network->n_inputs * N_POINTS * network->n_weights <= MAX_SCALING_WORK;
  for (int input = 0; scales_all && input < network->n_inputs; input++)
    widen_scale(canvas, &responses, &(CasBand){CAS_BAND_INPUT, input, .n_nodes = 1});
  return responses;
}

static void read_out(CasCanvas *canvas, const CasResponses *responses, int input,
                     const Curve *curve) {
  const CasEncoding *encoding = responses->encoding;
  const CasFeature *feature = cas_encoding_input(encoding, input);
  const CasFeature *output = cas_encoding_output(encoding, curve->output);
  g_autofree char *from = cas_describe_value(feature, feature->low);
  g_autofree char *to = cas_describe_value(feature, feature->high);
  if (encoding->task == CAS_TASK_CLASSIFICATION) {
    g_autofree char *class = cas_feature_label(output);
    cas_set_readout(canvas, _("%s from %s to %s, all else typical\nHigher speaks for %s"),
                    feature->column, from, to, class);
    return;
  }
  g_autofree char *low = cas_describe_value(output, cas_feature_decode(output, curve->low));
  g_autofree char *high = cas_describe_value(output, cas_feature_decode(output, curve->high));
  cas_set_readout(canvas, _("%s from %s to %s, all else typical\n%s lies between %s and %s"),
                  feature->column, from, to, output->column, low, high);
}

void cas_draw_response(CasCanvas *canvas, const CasResponses *responses, const CasBand *band,
                       CasRect box) {
  const CasTheme *theme = canvas->theme;
  const Curve *curve = curve_of(canvas, responses, band->first_node);
  cas_path_rounded(canvas, box, 3);
  cas_set_colour(canvas, theme->paper, 1);
  cairo_fill_preserve(canvas->cr);
  cas_set_colour(canvas, theme->muted, 0.7);
  cairo_set_line_width(canvas->cr, 0.8);
  cairo_stroke(canvas->cr);
  CasRect inside = cas_rect_inset(box, PADDING, PADDING, PADDING, PADDING);
  for (int point = 0; point < N_POINTS; point++) {
    double height = (curve->sums[point] - (curve->low + curve->high) / 2) / responses->swing;
    cairo_line_to(canvas->cr, inside.x + inside.width * point / (N_POINTS - 1),
                  inside.y + inside.height * (0.5 - height));
  }
  cas_set_colour(canvas, theme->ink, 1);
  cairo_set_line_width(canvas->cr, 1.3);
  cairo_stroke(canvas->cr);
  if (cas_pointer_in(canvas, box) && cas_pointer_in(canvas, canvas->area))
    read_out(canvas, responses, band->first_node, curve);
}

CasRect cas_response_box(const CasDiagram *diagram, const CasBand *band) {
  double height = CLAMP(diagram->bands[1].y - diagram->bands[0].y - 2.5, 4, MAX_BOX_HEIGHT);
  return (CasRect){band->x - CAS_RESPONSE_WIDTH, band->y - height / 2, CAS_RESPONSE_WIDTH, height};
}

const char *cas_responses_label(void) {
  return _("Curves: each input’s effect");
}
