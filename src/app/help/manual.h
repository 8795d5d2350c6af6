#pragma once

/* The pages of the manual, from the folder that holds README.md and docs/. */

#include "app/help/markdown.h"

#define CAS_FIRST_HELP_PAGE "docs/user-guide.md"

typedef struct {
  char *folder;
  GPtrArray *pages; /* the first page, those that the contents list, the README and the contents */
} CasManual;

/* Of this build or installation. */
char *cas_manual_folder(void);

CasManual *cas_manual_load(const char *folder, GError **error);
void cas_manual_free(CasManual *manual);

typedef struct {
  const CasManualPage *page;
  guint block;
} CasManualPlace;

/* The page is NULL if the link leads nowhere. */
CasManualPlace cas_manual_resolve(const CasManual *manual, const char *link);

typedef struct {
  CasManualPlace place;    /* the section's best block */
  const CasBlock *heading; /* of that section */
  int score;
} CasManualHit;

/* A CasManualHit for each section that has all the words, in any letter case, best first. */
GArray *cas_manual_search(const CasManual *manual, const char *query);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasManual, cas_manual_free)
