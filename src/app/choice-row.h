#pragma once

#include <adwaita.h>

/* Gives a combo row these choices, shown whole and as plain text. Takes the list. */
void cas_choice_row_fill(AdwComboRow *row, GtkStringList *choices, guint selected);
