#pragma once

#include "model/model.h"

#include <adwaita.h>

/* Gives a drop-down these names as plain text, and a search if they are many. Takes the list. */
void cas_chooser_fill(GtkDropDown *chooser, GtkStringList *names, guint selected);

/* The model's inputs, after one entry that stands for -1. */
void cas_chooser_fill_inputs(GtkDropDown *chooser, const CasModel *model, const char *first,
                             int selected);

static inline int cas_chooser_get_input(GtkDropDown *chooser) {
  guint selected = gtk_drop_down_get_selected(chooser);
  return selected == GTK_INVALID_LIST_POSITION ? -1 : (int)selected - 1;
}
