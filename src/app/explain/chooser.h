#pragma once

#include "app/widgets/choice-row.h"
#include "model/model.h"

#include <adwaita.h>

/* The model's inputs, after one entry that stands for -1. */
void cas_chooser_fill_inputs(GtkDropDown *chooser, const CasModel *model, const char *first,
                             int selected);

static inline int cas_chooser_get_input(GtkDropDown *chooser) {
  guint selected = gtk_drop_down_get_selected(chooser);
  return selected == GTK_INVALID_LIST_POSITION ? -1 : (int)selected - 1;
}
