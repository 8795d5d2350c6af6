#pragma once

#include "figures/theme.h"

#include <adwaita.h>

/* The figures' colours for the desktop's style. */
static inline CasTheme cas_screen_theme(void) {
  AdwStyleManager *style = adw_style_manager_get_default();
  gboolean dark = adw_style_manager_get_dark(style);
  return adw_style_manager_get_high_contrast(style) ? cas_contrasting_theme(dark)
                                                    : *cas_theme(dark);
}
