#include "figures/theme.h"

#include <math.h>

#define RGB(hex)                                                                                   \
  { ((hex) >> 16) / 255.0, ((hex) >> 8 & 0xff) / 255.0, ((hex)&0xff) / 255.0 }

static const CasTheme light = {
    .paper = RGB(0xffffff),
    .ink = RGB(0x24272b),
    .muted = RGB(0x666c75),
    .grid = RGB(0xe6e8eb),
    .series = {RGB(0x0072b2), RGB(0xd55e00), RGB(0x009e73), RGB(0xcc79a7), RGB(0xe69f00),
               RGB(0x56b4e9), RGB(0x555555)},
    .positive = RGB(0x0072b2),
    .negative = RGB(0xd55e00),
    .highlight = RGB(0x009e73),
    .removed = RGB(0xc2298a),
};

static const CasTheme dark_theme = {
    .paper = RGB(0x1e1e1e),
    .ink = RGB(0xeeeeee),
    .muted = RGB(0xa2a7ae),
    .grid = RGB(0x37393c),
    .series = {RGB(0x56b4e9), RGB(0xf58a3c), RGB(0x2cc79b), RGB(0xe092bd), RGB(0xf0e442),
               RGB(0x8f9bff), RGB(0xbbbbbb)},
    .positive = RGB(0x56b4e9),
    .negative = RGB(0xf58a3c),
    .highlight = RGB(0x2cc79b),
    .removed = RGB(0xf27ac2),
};

static const CasTheme grey = {
    .paper = RGB(0xffffff),
    .ink = RGB(0x000000),
    .muted = RGB(0x666666),
    .grid = RGB(0xe8e8e8),
    .series = {RGB(0x000000), RGB(0x808080), RGB(0x404040), RGB(0x999999), RGB(0x202020),
               RGB(0x606060), RGB(0xaaaaaa)},
    .positive = RGB(0x000000),
    .negative = RGB(0xa8a8a8),
    .highlight = RGB(0x000000),
    .removed = RGB(0x555555),
    .is_grey = TRUE,
};

const CasTheme *cas_grey_theme(void) {
  return &grey;
}

const CasTheme *cas_theme(gboolean dark) {
  return dark ? &dark_theme : &light;
}

CasTheme cas_contrasting_theme(gboolean dark) {
  CasTheme theme = *cas_theme(dark);
  theme.ink = dark ? (CasColour){1, 1, 1} : (CasColour){0, 0, 0};
  theme.muted = cas_colour_mix(theme.muted, theme.ink, 0.7);
  theme.grid = cas_colour_mix(theme.grid, theme.ink, 0.2);
  return theme;
}

CasColour cas_colour_mix(CasColour from, CasColour to, double amount) {
  return (CasColour){from.red + (to.red - from.red) * amount,
                     from.green + (to.green - from.green) * amount,
                     from.blue + (to.blue - from.blue) * amount};
}

CasColour cas_theme_diverging(const CasTheme *theme, double value) {
  if (theme->is_grey)
    return cas_colour_mix(theme->paper, theme->ink, 0.45 + 0.4 * fmin(fmax(value, -1), 1));
  return cas_colour_mix(theme->paper, value < 0 ? theme->negative : theme->positive,
                        fmin(fabs(value), 1));
}
