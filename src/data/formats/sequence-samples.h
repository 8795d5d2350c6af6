#pragma once

/* The samples whose rows are steps. */

#include "data/table.h"

void cas_fill_reber(CasTable *table);
void cas_fill_embedded_reber(CasTable *table);
void cas_fill_morse(CasTable *table);
void cas_fill_mackey_glass(CasTable *table);
