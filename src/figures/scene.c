#include "figures/scene.h"

CasScene cas_scene_new(const CasRun *run) {
  return (CasScene){run, (int)run->history.frames->len - 1, cas_run_last_frame(run)->event.epoch,
                    .arrival = 1, .zoom = 1};
}

const CasFrame *cas_scene_finished_size(const CasScene *scene) {
  for (int index = scene->frame; index >= 0; index--) {
    const CasFrame *frame = cas_history_frame(&scene->run->history, index);
    if (frame->confusion || frame->predictions)
      return frame;
  }
  return NULL;
}

/* An individual that is not yet born at this point of the replay gives way to the best. */
static const CasIndividual *individual_or(const CasScene *scene, int id,
                                          const CasIndividual *otherwise) {
  const CasIndividual *found = id > 0 && otherwise ? cas_run_find_individual(scene->run, id) : NULL;
  return found && found->generation <= cas_scene_frame(scene)->event.population->generation
             ? found
             : otherwise;
}

const CasIndividual *cas_scene_individual(const CasScene *scene) {
  const CasPopulation *population = cas_scene_frame(scene)->event.population;
  return population ? individual_or(scene, scene->selected, cas_population_member(population, 0))
                    : NULL;
}

const CasIndividual *cas_scene_descendant(const CasScene *scene) {
  const CasIndividual *selected = cas_scene_individual(scene);
  const CasIndividual *descendant = individual_or(scene, scene->descendant, selected);
  for (const CasIndividual *line = descendant; line; line = line->parent)
    if (line == selected)
      return descendant;
  return selected;
}

void cas_scene_select(CasScene *scene, int id) {
  const CasIndividual *descendant = cas_scene_descendant(scene);
  scene->descendant = descendant ? descendant->id : 0;
  scene->selected = id;
}

CasRect cas_scene_zoomed(const CasScene *scene, CasRect area) {
  return (CasRect){area.x - scene->pan_x * (scene->zoom - 1) * area.width,
                   area.y - scene->pan_y * (scene->zoom - 1) * area.height,
                   area.width * scene->zoom, area.height * scene->zoom};
}
