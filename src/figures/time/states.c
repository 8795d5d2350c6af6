/* One sequence from left to right: its inputs, each hidden unit's state, and the outputs. */
#include "figures/time/states.h"

#include "figures/legend.h"
#include "figures/painters.h"
#include "figures/time/lanes.h"
#include "network/trim.h"

#define GAP 10
#define AXIS_HEIGHT 36
#define NAMED_LANE 13
#define MAX_LINES 6
#define MAX_INPUT_LANES 24
#define MAX_CLASS_LANES 12
/* Of many classes, only those get a lane that are right somewhere or reach this probability. */
#define NOTABLE 0.2
/* The room for a panel of lines, and the most for any panel, in lanes. */
#define LINES_HEIGHT 4
#define MAX_HEIGHT 12

typedef struct {
  const CasKeptRows *kept;
  CasPart part;
  int sequence;
} Place;

static Place locate(const CasSetup *setup, int index) {
  Place place = {0};
  for (int part = CAS_TEST; part >= 0 && index >= 0; part--) {
    const CasKeptRows *kept = setup->kept[part];
    if (kept && kept->n_sequences > 0) {
      place = (Place){kept, part, MIN(index, kept->n_sequences - 1)};
      index -= kept->n_sequences;
    }
  }
  return place;
}

int cas_count_shown_sequences(const CasSetup *setup) {
  int count = 0;
  for (int part = 0; part < CAS_N_PARTS; part++)
    count += setup->kept[part] ? setup->kept[part]->n_sequences : 0;
  return count;
}

char *cas_describe_shown_sequence(const CasSetup *setup, int part) {
  Place place = locate(setup, MAX(part, 0));
  return g_strdup_printf(place.part == CAS_TEST    ? _("Test sequence “%s”")
                         : place.part == CAS_TRAIN ? _("Training sequence “%s”")
                                                   : _("Validation sequence “%s”"),
                         place.kept ? cas_kept_rows_sequence_name(place.kept, place.sequence) : "");
}

int cas_find_shown_sequence(const CasSetup *setup, const char *name) {
  for (int part = 0; part < cas_count_shown_sequences(setup); part++) {
    Place place = locate(setup, part);
    if (g_strcmp0(cas_kept_rows_sequence_name(place.kept, place.sequence), name) == 0)
      return part;
  }
  return -1;
}

typedef struct {
  const CasKeptRows *kept;
  const CasModel *model;
  const CasNetwork *network; /* without any encoder */
  int first, n_steps;
  float *states; /* steps x units, the outputs last */
} Course;

static const float *outputs_at(const Course *course, int step) {
  const CasNetwork *network = course->network;
  return course->states + (step + 1L) * (network->n_nodes - network->n_inputs) - network->n_outputs;
}

static float *follow(const Course *course) {
  const CasRows *rows = &course->kept->encoded;
  const CasNetwork *encoder = course->model->encoder;
  const float *inputs = rows->inputs + (gsize)course->first * course->model->network->n_inputs;
  g_autofree float *codes =
      encoder ? g_new(float, (gsize)course->n_steps * encoder->n_outputs) : NULL;
  if (codes)
    cas_network_predict(encoder, inputs, course->n_steps, codes);
  return cas_network_unit_states(course->network, codes ? codes : inputs,
                                 rows->starts + course->first, course->n_steps);
}

static void add_inputs(CasLanes *panel, const Course *course) {
  const CasEncoding *encoding = course->model->encoding;
  panel->as_lines = encoding->fields->len <= MAX_LINES;
  for (int f = 0; f < (int)MIN(encoding->fields->len, MAX_INPUT_LANES); f++) {
    const CasColumn *column = cas_table_column(course->kept->table, f);
    const float *encoded = course->kept->encoded.inputs +
                           course->first * (gsize)encoding->inputs->len +
                           cas_encoding_field(encoding, f)->first_feature;
    CasLane *lane = cas_lanes_add(panel, g_strdup(column->name));
    lane->column = column;
    lane->first_row = course->first;
    g_autoptr(GArray) two_values = cas_column_levels(column, 2);
    lane->has_words = cas_column_has_labels(column) || two_values;
    panel->as_lines &= column->type == CAS_COLUMN_NUMBER && !two_values;
    for (gsize step = 0; step < (gsize)course->n_steps; step++) {
      lane->values[step] = cas_column_value(column, course->first + (int)step);
      lane->shades[step] = encoded[step * encoding->inputs->len] / 2;
    }
  }
}

static void add_units(CasLanes *panel, const Course *course) {
  gsize width = course->network->n_nodes - course->network->n_inputs;
  for (int unit = 0; unit < cas_network_hidden_units(course->network); unit++) {
    CasLane *lane = cas_lanes_add(panel, g_strdup_printf(_("Unit %d"), unit + 1));
    double reach = 1;
    for (int step = 0; step < course->n_steps; step++) {
      lane->values[step] = course->states[step * width + unit];
      reach = fmax(reach, fabs(lane->values[step]));
    }
    for (int step = 0; step < course->n_steps; step++)
      lane->shades[step] = lane->values[step] / reach;
  }
}

static void add_classes(CasLanes *panel, const Course *course) {
  gsize n_classes = course->model->n_classes;
  const int *labels = course->kept->encoded.labels + course->first;
  gboolean is_whole = course->model->encoding->sequences == CAS_SEQUENCES_WHOLE;
  g_autofree float *all = g_new0(float, n_classes * course->n_steps);
  for (int step = 0; step < course->n_steps; step++)
    cas_model_probabilities(course->model, outputs_at(course, step), all + step * n_classes);
  for (int class = 0; class < (int)n_classes; class ++) {
    gboolean is_right = FALSE;
    gboolean is_notable = n_classes <= MAX_CLASS_LANES;
    for (int step = 0; step < course->n_steps; step++) {
      is_right |= labels[step] == class;
      is_notable |= all[step * n_classes + class] >= NOTABLE;
    }
    if (!is_right && (!is_notable || panel->lanes->len >= MAX_CLASS_LANES))
      continue;
    CasLane *lane = cas_lanes_add(panel, cas_model_output_name(course->model, class));
    for (int step = 0; step < course->n_steps; step++) {
      lane->shades[step] = lane->values[step] = all[step * n_classes + class];
      lane->marks[step] = labels[step] == class && (!is_whole || step + 1 == course->n_steps);
    }
  }
}

static void add_values(CasLanes *panel, const Course *course) {
  const CasEncoding *encoding = course->model->encoding;
  gsize n_outputs = encoding->outputs->len;
  panel->as_lines = TRUE;
  for (int o = 0; o < (int)MIN(n_outputs, MAX_LINES / 2); o++) {
    const CasFeature *output = cas_encoding_output(encoding, o);
    double *actual = cas_lanes_add(panel, g_strdup(output->column))->values;
    double *predicted =
        cas_lanes_add(panel, g_strdup_printf(_("%s, predicted"), output->column))->values;
    for (int step = 0; step < course->n_steps; step++) {
      actual[step] = cas_feature_decode(
          output, course->kept->encoded.targets[(course->first + step) * n_outputs + o]);
      predicted[step] = cas_feature_decode(output, outputs_at(course, step)[o]);
    }
  }
}

static void draw_heading(CasCanvas *canvas, const CasScene *scene, const Course *course) {
  const CasModel *model = course->model;
  g_autofree char *name = cas_describe_shown_sequence(scene->run->setup, scene->part);
  g_autofree char *verdict = NULL;
  if (model->n_classes > 0 && model->encoding->sequences == CAS_SEQUENCES_WHOLE) {
    g_autofree char *given = cas_model_output_name(
        model, cas_model_class_of(model, outputs_at(course, course->n_steps - 1)));
    verdict = g_strdup_printf(_("Predicted: %s"), given);
  }
  CasLegendEntry entries[] = {{name, .swatch = CAS_SWATCH_NONE},
                              {_("Actual class"), CAS_SWATCH_MARKER, .colour = canvas->theme->ink},
                              {verdict, .swatch = CAS_SWATCH_NONE}};
  cas_draw_legend(canvas, entries, 1 + (model->n_classes > 0) + (verdict != NULL));
}

static double count_height(const CasLanes *panel, double for_units) {
  return panel->as_lines ? LINES_HEIGHT
                         : MIN(panel->lanes->len, panel->has_scale ? for_units : MAX_HEIGHT);
}

static void draw_panels(CasCanvas *canvas, CasLanes *const *panels, int count) {
  CasRect room = cas_rect_inset(canvas->area, 0, GAP / 2.0, 0, 0);
  CasRect bottom = cas_rect_take_bottom(&room, AXIS_HEIGHT);
  cas_rect_take_right(&room, CAS_COLOUR_BAR_WIDTH);
  double margin = 0;
  double total = 0;
  double height = room.height - count * CAS_LINE_HEIGHT - (count - 1) * GAP;
  /* The units give way first, since the other lanes need their names. */
  double for_units = height / NAMED_LANE;
  for (int i = 0; i < count; i++)
    for_units -= count_height(panels[i], 0);
  for_units = CLAMP(for_units, LINES_HEIGHT, MAX_HEIGHT);
  for (int i = 0; i < count; i++) {
    margin = MAX(margin, cas_lanes_label_width(panels[i], canvas));
    total += count_height(panels[i], for_units);
  }
  margin = MIN(margin, room.width / 3);
  double unit = height / total;
  if (unit <= 0 || room.width <= margin)
    return;
  CasAxis steps = {C_("time", "Step"), 0.5, panels[0]->n_steps + 0.5, .whole_numbers = TRUE,
                   .tight = TRUE};
  cas_axis_fit(&steps, room.x + margin, room.x + room.width, 50);
  for (int i = 0; i < count; i++) {
    CasRect area =
        cas_rect_take_top(&room, CAS_LINE_HEIGHT + unit * count_height(panels[i], for_units));
    cas_rect_take_top(&room, GAP);
    cas_lanes_draw(panels[i], canvas, area, &steps);
    CasRect lanes = cas_rect_inset(area, 0, CAS_LINE_HEIGHT, 0, 0);
    gboolean title_fits = cas_text_width(canvas, _("State"), CAS_TEXT_SIZE) <= lanes.height;
    if (panels[i]->has_scale)
      cas_draw_colour_bar(canvas, lanes, (CasAxis){title_fits ? _("State") : "", -1, .max = 1}, 1);
  }
  cas_lanes_draw_axis(canvas, &steps, bottom.y);
}

void cas_paint_states(CasCanvas *canvas, const CasScene *scene) {
  const CasFrame *frame = cas_scene_frame(scene);
  Place place = locate(scene->run->setup, MAX(scene->part, 0));
  g_autoptr(CasModel) model = place.kept ? cas_run_frame_model(scene->run, frame) : NULL;
  if (!model) {
    cas_draw_placeholder(canvas, _("No states are recorded at this point."));
    return;
  }
  int first = cas_kept_rows_first_step(place.kept, place.sequence);
  Course course = {place.kept, model, frame->event.network, first,
                   .n_steps = cas_kept_rows_first_step(place.kept, place.sequence + 1) - first};
  g_autofree float *states = follow(&course);
  course.states = states;
  g_auto(CasLanes) inputs = cas_lanes_new(_("Inputs"), course.n_steps);
  g_auto(CasLanes) units = cas_lanes_new(_("Hidden units"), course.n_steps);
  g_auto(CasLanes) outputs = cas_lanes_new(
      model->n_classes > 0 ? _("Probability of each class") : _("Outputs"), course.n_steps);
  add_inputs(&inputs, &course);
  add_units(&units, &course);
  (model->n_classes > 0 ? add_classes : add_values)(&outputs, &course);
  units.has_scale = TRUE;
  draw_heading(canvas, scene, &course);
  if (units.lanes->len > 0)
    draw_panels(canvas, (CasLanes *[]){&inputs, &units, &outputs}, 3);
  else
    draw_panels(canvas, (CasLanes *[]){&inputs, &outputs}, 2);
}
