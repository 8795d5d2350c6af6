#pragma once

#include "app/session/study-model.h"

#include <adwaita.h>

/* The kept studies, read anew each time that they come into view. It emits "chosen" with the folder
 * of the one that the user picks, and deletes one once the user has confirmed that. */
G_DECLARE_FINAL_TYPE(CasKeptList, cas_kept_list, CAS, KEPT_LIST, AdwBin)

/* Once. The model's study is not deleted while it is in use, and is forgotten after. */
void cas_kept_list_follow(CasKeptList *self, CasStudyModel *model);
