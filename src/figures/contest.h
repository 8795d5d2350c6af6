#pragma once

/* A pool of candidates, as it stood at some moment of its search. */

#include "figures/unit-maps.h"

typedef struct {
  const CasEvent *event; /* NULL while no candidate has been trained */
  gboolean is_training;  /* the scene shows this very moment */
  int unit;              /* that they compete to become, from 1 */
  int leader;
  double top_score; /* of the whole search so far as it is known, so that scores are seen to grow */
} CasContest;

/* The latest search so far. At the run's end, it is the one for the kept network's last unit. */
CasContest cas_scene_contest(const CasScene *scene);

/* A candidate's map is that of node `first_node` + its index. NULL where the run did not record
 * their weights. */
const CasMaps *cas_contest_maps(CasCanvas *canvas, const CasScene *scene, const CasContest *contest,
                                double side);

/* A row of the candidates' maps, each over a bar for its score. Returns the leader's box. */
CasRect cas_draw_contest(CasCanvas *canvas, const CasScene *scene, const CasContest *contest,
                         CasRect area);
