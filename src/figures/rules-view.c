#include "core/error.h"
#include "figures/labels.h"
#include "figures/legend.h"
#include "figures/member-views.h"
#include "figures/memo.h"
#include "figures/response.h"
#include "figures/rules.h"

#define CURVE_PITCH 56
#define MAX_CURVE_PITCH 84
#define WEIGHED_INPUTS 16
#define MAX_RULES 24
#define TEXT_LINE 13
#define RULE_GAP 5
#define BAR_SHARE 0.12
#define MAX_EFFECT_SHARE 0.22

/* Of the inputs that the rules read most, those that move the answer most come first. */
static int pick_curves(CasCanvas *canvas, const CasResponses *responses, const CasDiagram *diagram,
                       const CasBand *bands[WEIGHED_INPUTS]) {
  int count = 0;
  int last_field = -1;
  for (const CasBand *band = diagram->bands; band->kind <= CAS_BAND_INPUT; band++) {
    if (!cas_band_has_response(responses, band))
      continue;
    /* A column and its logarithm have one curve. */
    int field = cas_encoding_input(responses->encoding, band->first_node)->field;
    if (field == last_field)
      continue;
    last_field = field;
    int place = count++;
    double swing = cas_response_swing(canvas, responses, band);
    for (; place > 0 && cas_response_swing(canvas, responses, bands[place - 1]) < swing; place--)
      bands[place] = bands[place - 1];
    bands[place] = band;
  }
  return count;
}

static void draw_curves(CasCanvas *canvas, const CasMemberView *view) {
  const CasEncoding *encoding = view->scene->run->setup->encoding;
  g_autoptr(CasDiagram) diagram = cas_diagram_new(
      view->network, encoding, (CasDiagramRoom){WEIGHED_INPUTS, 1, 1, 1, .is_brief = TRUE}, NULL);
  CasResponses responses = cas_responses_of(canvas, encoding, view->model, diagram);
  const CasBand *bands[WEIGHED_INPUTS];
  const char *labels[WEIGHED_INPUTS];
  int count = pick_curves(canvas, &responses, diagram, bands);
  for (int i = 0; i < count; i++)
    labels[i] = bands[i]->label;
  int fitting = (int)(canvas->area.width / CURVE_PITCH);
  count = MIN(count, fitting);
  if (count <= 0 || canvas->area.height < 7 * CAS_LINE_HEIGHT)
    return;
  cas_draw_legend(canvas, &(CasLegendEntry){cas_responses_label(), .swatch = CAS_SWATCH_NONE}, 1);
  double height = CLAMP(canvas->area.height / 8, 22, 44);
  CasRect strip = cas_rect_take_top(&canvas->area, height + CAS_LINE_HEIGHT);
  double pitch = fmin(strip.width / count, MAX_CURVE_PITCH);
  CasRect rest = canvas->area;
  canvas->area = strip;
  for (int i = 0; i < count; i++) {
    CasRect box = {strip.x + i * pitch + 1, strip.y + 1, pitch - 6, height};
    cas_draw_response(canvas, &responses, bands[i], box);
    cas_draw_label(canvas, box.x + box.width / 2, box.y + box.height + 1, labels, count, i,
                   (CasTextStyle){0.5, 0, CAS_SMALL_TEXT_SIZE, .max_width = pitch - 3});
  }
  canvas->area = rest;
}

/* Breaks lines only between conditions. */
static GPtrArray *wrap(CasCanvas *canvas, char **conditions, double width) {
  GPtrArray *lines = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  g_ptr_array_add(lines, g_strdup(conditions[0]));
  for (int i = 1; conditions[i]; i++) {
    char **last = (char **)&lines->pdata[lines->len - 1];
    g_autofree char *more = g_strdup_printf(_("and %s"), conditions[i]);
    g_autofree char *joined = g_strjoin(" ", *last, more, NULL);
    if (cas_text_width(canvas, joined, CAS_SMALL_TEXT_SIZE) < width) {
      g_free(*last);
      *last = g_steal_pointer(&joined);
    } else {
      g_ptr_array_add(lines, g_strconcat("  ", more, NULL));
    }
  }
  return lines;
}

typedef struct {
  const CasEncoding *encoding;
  const CasNetwork *network;
  double largest;      /* effect */
  double effect_width; /* of its text */
} List;

/* Returns whether there was room for it. The first is cut short, if need be. */
static gboolean draw_rule(CasCanvas *canvas, const List *list, const CasRankedRule *rule,
                          gboolean is_first) {
  const CasTheme *theme = canvas->theme;
  double longest = BAR_SHARE * canvas->area.width;
  double width = fmax(canvas->area.width - list->effect_width - longest - 10, 1);
  g_auto(GStrv) conditions = cas_rule_conditions(list->network, list->encoding, rule);
  g_autoptr(GPtrArray) lines = wrap(canvas, conditions, width);
  int fitting = (int)((canvas->area.height - RULE_GAP) / TEXT_LINE);
  if (fitting < (is_first ? 1 : (int)lines->len))
    return FALSE;
  int n_lines = MIN(fitting, (int)lines->len);
  CasRect row = cas_rect_take_top(&canvas->area, n_lines * TEXT_LINE + RULE_GAP);
  cas_set_colour(canvas, theme->grid, 1);
  cas_draw_line(canvas, row.x, round(row.y) + 0.5, row.x + row.width, round(row.y) + 0.5, 1);
  double middle = row.y + (RULE_GAP + TEXT_LINE) / 2.0 + 0.5;
  for (int line = 0; line < n_lines; line++) {
    gboolean is_cut = line == n_lines - 1 && n_lines < (int)lines->len;
    g_autofree char *text = g_strconcat(lines->pdata[line], is_cut ? " …" : NULL, NULL);
    cas_draw_text(canvas, row.x, middle + line * TEXT_LINE, text,
                  (CasTextStyle){0, 0.5, CAS_SMALL_TEXT_SIZE, .max_width = width});
  }
  double length = longest * fabs(rule->effect) / list->largest;
  double edge = row.x + row.width - list->effect_width;
  cas_fill_rect(canvas, (CasRect){edge - 4 - length, middle - 4, length, 8},
                rule->effect < 0 ? theme->negative : theme->positive);
  g_autofree char *effect = cas_describe_effect(list->encoding, rule);
  cas_draw_text(canvas, edge, middle, effect,
                (CasTextStyle){0, 0.5, CAS_SMALL_TEXT_SIZE, .max_width = list->effect_width});
  if (cas_pointer_in(canvas, row)) {
    g_autofree char *all = g_strjoinv("\n", conditions);
    cas_set_readout(canvas, "%s\n→ %s", all, effect);
  }
  return TRUE;
}

static void draw_heading(CasCanvas *canvas, const CasEncoding *encoding) {
  CasRect line = cas_rect_take_top(&canvas->area, CAS_LINE_HEIGHT);
  g_autofree char *effect =
      encoding->task == CAS_TASK_CLASSIFICATION ? g_strdup(_("Speaks for"))
      : encoding->outputs->len > 1
          ? g_strdup(_("Adds"))
          : g_strdup_printf(_("Adds to %s"), cas_encoding_output(encoding, 0)->column);
  CasTextStyle style = {0, 0.5, CAS_SMALL_TEXT_SIZE, 0.5 * line.width, .bold = TRUE};
  cas_draw_text(canvas, line.x, line.y + line.height / 2, _("Strongest rules"), style);
  style.align_x = 1;
  cas_draw_text(canvas, line.x + line.width, line.y + line.height / 2, effect, style);
}

void cas_draw_rules(CasCanvas *canvas, const CasMemberView *view) {
  if (!view->network->weights) {
    cas_draw_placeholder(canvas, _("A network this large keeps its weights only at the end."));
    return;
  }
  CasMemoKey key = {view->network, .subject = "rules"};
  const GArray *ranked = cas_memo_find(canvas, key);
  if (!ranked)
    ranked =
        cas_memo_keep(canvas, key, cas_rank_rules(view->network), (GDestroyNotify)g_array_unref);
  const CasRankedRule *rules = (const CasRankedRule *)ranked->data;
  int count = MIN((int)ranked->len, MAX_RULES);
  List list = {view->scene->run->setup->encoding, view->network, G_MINFLOAT, 1};
  for (int rank = 0; rank < count; rank++) {
    g_autofree char *effect = cas_describe_effect(list.encoding, &rules[rank]);
    list.largest = fmax(list.largest, fabs(rules[rank].effect));
    list.effect_width =
        fmin(fmax(list.effect_width, cas_text_width(canvas, effect, CAS_SMALL_TEXT_SIZE) + 1),
             MAX_EFFECT_SHARE * canvas->area.width);
  }
  draw_curves(canvas, view);
  draw_heading(canvas, list.encoding);
  for (int rank = 0; rank < count && draw_rule(canvas, &list, &rules[rank], rank == 0); rank++)
    ;
}
