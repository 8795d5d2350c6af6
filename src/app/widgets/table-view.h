#pragma once

#include "core/text-table.h"

#include <adwaita.h>

/* A card with the table's title, cells and notes, and a button that copies it as text. */
GtkWidget *cas_table_view_new(const CasTextTable *table);
