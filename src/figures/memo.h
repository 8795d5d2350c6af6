#pragma once

/* What a figure has worked out from a large network. A view that hands its memos from one canvas to
 * the next does not work it out again each time that the pointer moves. */

#include "figures/canvas.h"
#include "run/run.h"

typedef struct {
  const CasNetwork *network; /* or NULL */
  const char *subject;       /* static */
  int index;
  const CasSetup *setup; /* or NULL */
  int first, count;      /* of the nodes that it is about, if it matters */
} CasMemoKey;

GArray *cas_memos_new(void);

/* NULL if there is none. It lives as long as the canvas does. */
gpointer cas_memo_find(CasCanvas *canvas, CasMemoKey key);

/* Takes `value`, and returns it. */
gpointer cas_memo_keep(CasCanvas *canvas, CasMemoKey key, gpointer value, GDestroyNotify free);

/* Forgets those that were not used since the last call. */
void cas_memos_sweep(GArray *memos);
