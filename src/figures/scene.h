#pragma once

#include "figures/canvas.h"
#include "study/study.h"

typedef struct CasScene CasScene;

/* The type of something that a figure shows beside a run or in its place, such as an explanation.
 * Such a thing is reference-counted and never changed. */
typedef struct {
  gpointer (*ref)(gpointer subject);
  GDestroyNotify unref;
  /* What a figure's title says that it is of; NULL to name the scene's run or data set. */
  char *(*describe)(const CasScene *scene);
} CasSubjectType;

/* What a figure shows: a moment of a run, and how the viewer is looking at it. */
struct CasScene {
  const CasRun *run;
  int frame;
  double epoch;         /* curves are drawn up to here */
  double arrival;       /* how far the newest hidden unit has arrived, from 0 to 1 */
  gboolean linear_loss; /* otherwise the loss axis is logarithmic */
  double zoom;          /* from 1 */
  double pan_x, pan_y;  /* from 0 to 1, over what the zoom hides */
  int selected;         /* an individual's id, or 0 for the best */
  int descendant;       /* whose ancestry is shown while one of its ancestors is selected, or 0 */
  int member;           /* of a committee, from 1; or 0 for the one that counts most */
  int unit;             /* the selected hidden unit, from 1; or 0 */
  gboolean is_lane;     /* one of several small figures, which share a legend */

  /* In place of a run. */
  const CasStudy *study;
  int dataset;
  gboolean side_by_side; /* a panel for each entrant, where otherwise they share one */

  /* For the figures that need more than a run or a study. */
  const CasSubjectType *subject_type;
  gconstpointer subject;
  int part; /* of the subject, such as a column; its figures say which */
};

/* The latest moment of the run. */
CasScene cas_scene_new(const CasRun *run);

static inline const CasFrame *cas_scene_frame(const CasScene *scene) {
  return cas_history_frame(&scene->run->history, scene->frame);
}

/* The latest frame so far that has predictions, or NULL. */
const CasFrame *cas_scene_finished_size(const CasScene *scene);

/* The selected individual; NULL while there is no population. */
const CasIndividual *cas_scene_individual(const CasScene *scene);

/* Selects an individual. Going up its line of descent keeps that line in view. */
void cas_scene_select(CasScene *scene, int id);

/* The last of the line that is in view. */
const CasIndividual *cas_scene_descendant(const CasScene *scene);

/* `area` as enlarged and moved by the zoom. */
CasRect cas_scene_zoomed(const CasScene *scene, CasRect area);
