#pragma once

/* A committee is drawn as one member, large, beside a thumbnail for each kind of member. */

#include "figures/scene.h"

/* Whether the run tries several kinds of network, or this moment's is a committee. */
gboolean cas_scene_has_members(const CasScene *scene);

/* The index of the selected member, or else of the largest share in the kind that has most; -1 if
 * the network is no committee. */
int cas_scene_member(const CasScene *scene);

/* That member, or the whole network if it is no committee. The canvas keeps it. */
const CasNetwork *cas_shown_member(CasCanvas *canvas, const CasScene *scene);

/* Such as "Member 2 of 15". NULL if the network is no committee. */
char *cas_describe_shown_member(const CasScene *scene);

/* A labelled thumbnail for each kind of member, side by side. */
void cas_draw_committee(CasCanvas *canvas, CasRect area, const CasEncoding *encoding,
                        const CasNetwork *committee);
