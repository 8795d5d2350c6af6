#pragma once

#include <adwaita.h>

/* Gives a combo row these choices, shown whole and as plain text. Takes the list. */
void cas_choice_row_fill(AdwComboRow *row, GtkStringList *choices, guint selected);

/* Gives a drop-down these names as plain text, and a search if they are many. Takes the list. */
void cas_chooser_fill(GtkDropDown *chooser, GtkStringList *names, guint selected);

/* Adds a choice for a combo row. GTK 4.8 warns of a subtitle that is narrower than an ellipsis, so
 * a short name is padded. */
void cas_append_name(GtkStringList *names, const char *name);
