/* The scores of the latest candidate pool, as bars. */
#include "figures/legend.h"
#include "figures/painters.h"
#include "figures/plot.h"

/* The latest frame so far in which candidates were training, or -1. At the run's end, it is the
 * search for the kept network's last unit. */
static int latest_search(const CasScene *scene) {
  const CasEvent *shown = &cas_scene_frame(scene)->event;
  int kept =
      shown->kind == CAS_EVENT_FINISHED ? cas_network_hidden_units(shown->network) : G_MAXINT;
  for (int index = scene->frame; index >= 0; index--) {
    const CasEvent *event = &cas_history_frame(&scene->run->history, index)->event;
    if (event->kind == CAS_EVENT_SEARCHING &&
        cas_network_hidden_units(event->network) < MAX(kept, 1))
      return index;
  }
  return -1;
}

/* The scale is that of the search's end, so that the bars are seen to grow. */
static void include_search(CasAxis *axis, const CasHistory *history, int first) {
  for (int index = first; index < (int)history->frames->len; index++) {
    const CasEvent *event = &cas_history_frame(history, index)->event;
    if (event->kind != CAS_EVENT_SEARCHING)
      return;
    for (int c = 0; c < event->n_scores; c++)
      cas_axis_include(axis, event->scores[c]);
  }
}

void cas_paint_candidates(CasCanvas *canvas, const CasScene *scene) {
  int search = latest_search(scene);
  if (search < 0) {
    cas_draw_placeholder(canvas, _("No candidate has been trained yet."));
    return;
  }
  const CasEvent *event = &cas_history_frame(&scene->run->history, search)->event;
  int best = 0;
  for (int c = 1; c < event->n_scores; c++)
    best = event->scores[c] > event->scores[best] ? c : best;

  CasColour plain = cas_colour_mix(canvas->theme->paper, canvas->theme->series[0], 0.4);
  g_autofree char *leader =
      g_strdup_printf(search == scene->frame ? _("Leading for unit %d") : _("Best for unit %d"),
                      cas_network_hidden_units(event->network) + 1);
  const CasLegendEntry legend[] = {{leader, CAS_SWATCH_BLOCK, canvas->theme->highlight, 0},
                                   {_("Others"), CAS_SWATCH_BLOCK, plain, 0}};
  cas_draw_legend(canvas, legend, G_N_ELEMENTS(legend));
  CasPlot plot = {
      .x = {_("Candidate"), 0.4, event->n_scores + 0.6, .whole_numbers = TRUE, .tight = TRUE},
      .y = {.title = _("Score S")}};
  include_search(&plot.y, &scene->run->history, search);
  cas_plot_begin(&plot, canvas);

  for (int c = 0; c < event->n_scores; c++) {
    double left = cas_axis_pixel(&plot.x, c + 0.65);
    double width = cas_axis_pixel(&plot.x, c + 1.35) - left;
    double top = cas_axis_pixel(&plot.y, event->scores[c]);
    cas_fill_rect(canvas, (CasRect){left, top, width, plot.y.start - top},
                  c == best ? canvas->theme->highlight : plain);
    if (cas_pointer_in(canvas, (CasRect){left, plot.area.y, width, plot.area.height}))
      cas_set_readout(canvas, _("Candidate %d\nScore: %.4g"), c + 1, event->scores[c]);
  }
}
