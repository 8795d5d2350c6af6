#include "figures/animation.h"

#include "core/error.h"
#include "core/file.h"
#include "figures/png.h"

#define MAX_PICTURES 60
#define SIZE_MILLISECONDS 400
#define LAST_MILLISECONDS 3000

gboolean cas_figure_film(const CasFilm *film, const CasPage *page, const char *path, int *progress,
                         GCancellable *cancellable, GError **error) {
  if (!cas_file_has_extension(path, ".png"))
    return cas_fail(error, CAS_ERROR_USAGE, _("An animation is a .png file."));
  g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  guint count = MIN(film->scenes->len, MAX_PICTURES);
  for (guint i = 0; i < count; i++) {
    guint index = i * (film->scenes->len - 1) / MAX(count - 1, 1);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    GBytes *picture = cas_figure_render(film->figure, &g_array_index(film->scenes, CasScene, index),
                                        page, path, error);
    if (!picture)
      return FALSE;
    g_ptr_array_add(pictures, picture);
    if (progress)
      g_atomic_int_set(progress, (int)(1000 * i / count));
  }
  g_autoptr(GBytes) png = cas_png_animate(pictures, film->milliseconds, LAST_MILLISECONDS);
  return !g_cancellable_set_error_if_cancelled(cancellable, error) &&
         cas_file_write(path, g_bytes_get_data(png, NULL), g_bytes_get_size(png), error);
}

gboolean cas_figure_animate(const CasFigure *figure, const CasScene *scene, const CasPage *page,
                            const char *path, GError **error) {
  if (!scene->run || scene->subject)
    return cas_fail(error, CAS_ERROR_USAGE, _("An animation shows a run or a race."));
  g_autoptr(GArray) scenes = g_array_new(FALSE, FALSE, sizeof(CasScene));
  CasScene moment = *scene;
  for (moment.frame = 0; moment.frame <= scene->frame; moment.frame++) {
    const CasEvent *event = &cas_scene_frame(&moment)->event;
    moment.epoch = event->epoch;
    if (moment.frame == scene->frame ||
        (event->kind > CAS_EVENT_UNIT_ADDED && (event->population || !figure->of_population)))
      g_array_append_val(scenes, moment);
  }
  return cas_figure_film(&(CasFilm){figure, scenes, SIZE_MILLISECONDS}, page, path, NULL, NULL,
                         error);
}
