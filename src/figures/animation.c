#include "figures/animation.h"

#include "core/error.h"
#include "core/file.h"
#include "figures/png.h"

#define MAX_PICTURES 60
#define PICTURE_MILLISECONDS 400
#define LAST_MILLISECONDS 3000

static GArray *find_moments(const CasFigure *figure, const CasScene *scene) {
  GArray *frames = g_array_new(FALSE, FALSE, sizeof(int));
  for (int index = 0; index < scene->frame; index++) {
    const CasEvent *event = &cas_history_frame(&scene->run->history, index)->event;
    if (event->kind > CAS_EVENT_UNIT_ADDED && (event->population || !figure->of_population))
      g_array_append_val(frames, index);
  }
  return g_array_append_vals(frames, &scene->frame, 1);
}

gboolean cas_figure_animate(const CasFigure *figure, const CasScene *scene, const CasPage *page,
                            const char *path, GError **error) {
  if (!scene->run || scene->subject || !cas_file_has_extension(path, ".png"))
    return cas_fail(error, CAS_ERROR_USAGE, _("An animation shows a run, and is a .png file."));
  g_autoptr(GArray) frames = find_moments(figure, scene);
  g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  guint count = MIN(frames->len, MAX_PICTURES);
  for (guint i = 0; i < count; i++) {
    CasScene moment = *scene;
    moment.frame = g_array_index(frames, int, i *(frames->len - 1) / MAX(count - 1, 1));
    moment.epoch = cas_scene_frame(&moment)->event.epoch;
    GBytes *picture = cas_figure_render(figure, &moment, page, path, error);
    if (!picture)
      return FALSE;
    g_ptr_array_add(pictures, picture);
  }
  g_autoptr(GBytes) film = cas_png_animate(pictures, PICTURE_MILLISECONDS, LAST_MILLISECONDS);
  return cas_file_write(path, g_bytes_get_data(film, NULL), g_bytes_get_size(film), error);
}
