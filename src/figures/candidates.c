/* The scores of the latest candidate pool, as bars under the candidates' maps. */
#include "figures/contest.h"
#include "figures/legend.h"
#include "figures/painters.h"
#include "figures/plot.h"

#define MIN_MAP_SIDE 12
#define MAP_SHARE 0.3 /* of the height, at most */

void cas_paint_candidates(CasCanvas *canvas, const CasScene *scene) {
  const CasTheme *theme = canvas->theme;
  CasContest contest = cas_scene_contest(scene);
  const CasEvent *event = contest.event;
  if (!event) {
    cas_draw_placeholder(canvas, _("No candidate has been trained yet."));
    return;
  }
  CasColour plain = cas_colour_mix(theme->paper, theme->series[0], 0.4);
  g_autofree char *leader = g_strdup_printf(
      contest.is_training ? _("Leading for unit %d") : _("Best for unit %d"), contest.unit);
  const CasLegendEntry legend[] = {{leader, CAS_SWATCH_BLOCK, theme->highlight, 0},
                                   {_("Others"), CAS_SWATCH_BLOCK, plain, 0}};
  cas_draw_legend(canvas, legend, G_N_ELEMENTS(legend));

  double side = floor(fmin(0.88 * (canvas->area.width - 70) / (event->n_scores + 0.2),
                           MAP_SHARE * canvas->area.height));
  const CasMaps *maps =
      side >= MIN_MAP_SIDE ? cas_contest_maps(canvas, scene, &contest, side) : NULL;
  CasRect row = cas_rect_take_top(&canvas->area, maps ? side + 4 : 0);
  if (maps)
    cas_draw_maps_caption(canvas, cas_rect_take_bottom(&canvas->area, CAS_LINE_HEIGHT), maps->plane,
                          NULL);
  CasPlot plot = {
      .x = {_("Candidate"), 0.4, event->n_scores + 0.6, .whole_numbers = TRUE, .tight = TRUE},
      .y = {_("Score S"), .max = contest.top_score}};
  cas_plot_begin(&plot, canvas);

  for (int c = 0; c < event->n_scores; c++) {
    gboolean leads = c == contest.leader;
    double left = cas_axis_pixel(&plot.x, c + 0.65);
    double width = cas_axis_pixel(&plot.x, c + 1.35) - left;
    double top = cas_axis_pixel(&plot.y, event->scores[c]);
    cas_fill_rect(canvas, (CasRect){left, top, width, plot.y.start - top},
                  leads ? theme->highlight : plain);
    CasRect box = {round(left + (width - side) / 2), round(row.y + 4), side, side};
    if (maps) {
      cas_draw_map(canvas, maps, maps->first_node + c, box);
      cas_frame_map(canvas, box, leads ? theme->highlight : theme->muted, leads ? 2 : 1);
    }
    if (cas_pointer_in(canvas, (CasRect){left, row.y, width, plot.y.start - row.y}))
      cas_set_readout(canvas, _("Candidate %d\nScore: %.4g"), c + 1, event->scores[c]);
  }
}
