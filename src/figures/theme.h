#pragma once

#include <glib.h>

typedef struct {
  double red, green, blue;
} CasColour;

#define CAS_N_SERIES 7

/* The series follow Okabe and Ito's palette, which colour-blind readers can tell apart. */
typedef struct {
  CasColour paper;
  CasColour ink;
  CasColour muted; /* secondary text and lines */
  CasColour grid;
  CasColour series[CAS_N_SERIES];
  CasColour positive;
  CasColour negative;
  CasColour highlight;
  CasColour removed;
  gboolean is_grey;
} CasTheme;

const CasTheme *cas_theme(gboolean dark);

/* The same, with secondary text and lines nearly as strong as the ink. */
CasTheme cas_contrasting_theme(gboolean dark);

/* For print without colour. */
const CasTheme *cas_grey_theme(void);

CasColour cas_colour_mix(CasColour from, CasColour to, double amount);

/* From negative (-1) through the paper (0) to positive (1). Without colour,
 * from light to dark. */
CasColour cas_theme_diverging(const CasTheme *theme, double value);
