#pragma once

/* Asking where the files of the page's study go, or come from. */

#include "app/widgets/session-page.h"

void cas_ask_for_report(CasSessionPage *page);
void cas_ask_for_report_folder(CasSessionPage *page);
void cas_ask_for_splits(CasSessionPage *page);
void cas_ask_for_animation(CasSessionPage *page);
void cas_ask_for_outside_results(CasSessionPage *page);
void cas_ask_for_study(CasSessionPage *page);
void cas_ask_for_proben1(CasSessionPage *page);
