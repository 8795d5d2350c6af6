#include "figures/painters.h"

#include "figures/legend.h"
#include "model/score-text.h"
#include "run/assessment.h"

#define MIN_HEIGHT_FOR_LONG_TITLE 280

char *cas_describe_shown_rows(const CasRun *run, const CasFrame *frame) {
  CasRowUse use = cas_run_row_use(run, frame, cas_setup_shown_part(run->setup));
  /* Runs before version 3 kept the answers of networks that had learnt from those rows. */
  if (use == CAS_USE_FOLDS && !run->setup->baseline)
    use = CAS_USE_CHOICE_FIRST;
  int units = cas_network_hidden_units(frame->event.network);
  return g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "On %s, %d hidden unit", "On %s, %d hidden units", units),
      cas_describe_cases(run->setup, use), units);
}

void cas_draw_score(CasCanvas *canvas, const CasRun *run, const CasFrame *frame) {
  CasTask task = run->setup->encoding->task;
  const CasScore *score = &run->scores[cas_setup_shown_part(run->setup)];
  if (frame->event.kind != CAS_EVENT_FINISHED || isnan(score->baseline))
    return;
  g_autofree char *caption = cas_score_summarise(score, task);
  g_autofree char *unpredicted = cas_describe_unpredicted(run->setup->encoding, run->unpredicted);
  const char *const texts[] = {caption, cas_score_doubt(score, task, NAN), unpredicted};
  CasLegendEntry entries[G_N_ELEMENTS(texts)];
  int count = 0;
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    if (texts[i])
      entries[count++] = (CasLegendEntry){texts[i], .swatch = CAS_SWATCH_NONE};
  cas_draw_legend(canvas, entries, count);
}

void cas_draw_paragraph(CasCanvas *canvas, const char *text, CasTextStyle style, int most_lines) {
  style.max_width = canvas->area.width;
  pango_layout_set_height(canvas->layout, -most_lines);
  CasRect box = cas_rect_take_top(&canvas->area, cas_text_box(canvas, text, style).height + 3);
  cas_draw_text(canvas, box.x, box.y, text, style);
  pango_layout_set_height(canvas->layout, -1);
}

/* 0 where they differ. */
static double common_factor(const CasEncoding *encoding) {
  double factor = cas_encoding_output(encoding, 0)->factor;
  for (int o = 1; o < (int)encoding->outputs->len; o++)
    if (cas_encoding_output(encoding, o)->factor != factor)
      return 0;
  return fabs(factor);
}

double cas_shown_loss(const CasSetup *setup, double loss) {
  if (setup->encoding->task != CAS_TASK_REGRESSION)
    return loss;
  double factor = common_factor(setup->encoding);
  return sqrt(loss) / (factor > 0 ? factor : 1);
}

char *cas_shown_loss_title(const CasSetup *setup) {
  const CasEncoding *encoding = setup->encoding;
  if (encoding->task != CAS_TASK_REGRESSION)
    return g_strdup(setup->cross_entropy ? _("Cross-entropy") : _("Mean squared error"));
  if (encoding->outputs->len == 1)
    return g_strdup_printf(_("RMSE of %s"), cas_encoding_output(encoding, 0)->column);
  return g_strdup(common_factor(encoding) > 0 ? _("RMSE") : _("Scaled RMSE"));
}

const char *cas_fitness_title(const CasCanvas *canvas, const CasSetup *setup) {
  if (canvas->area.height < MIN_HEIGHT_FOR_LONG_TITLE)
    return _("Fitness");
  return setup->n_rows[CAS_VALIDATION] > 0 ? _("Squared error on the rows that chose the model (%)")
                                           : _("Squared training error (%)");
}

char *cas_describe_birth(const CasIndividual *individual) {
  if (!individual->parent)
    return g_strdup_printf(_("#%d: %s"), individual->id, cas_origin_label(individual->origin));
  return g_strdup_printf(_("#%d: %s, from #%d"), individual->id,
                         cas_origin_label(individual->origin), individual->parent->id);
}

void cas_read_out_individual(CasCanvas *canvas, const CasSetup *setup,
                             const CasIndividual *individual) {
  const CasTrained *trained = &individual->trained;
  g_autofree char *birth = cas_describe_birth(individual);
  g_autofree char *score = cas_setup_describe_score(setup, &trained->measures);
  cas_set_readout(
      canvas, _("%s\nBorn in generation %d\nFitness: %.4g\nHidden units: %d, connections: %d\n%s"),
      birth, individual->generation, individual->fitness,
      cas_network_hidden_units(trained->network), cas_network_connections(trained->network), score);
}
