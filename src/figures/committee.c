#include "figures/committee.h"

#include "figures/member-views.h"
#include "figures/memo.h"
#include "figures/painters.h"
#include "figures/thumbnail.h"
#include "network/members.h"
#include "network/size-text.h"
#include "network/steps.h"

#define N_KINDS CAS_KIND_COMMITTEE
#define TILE_WIDTH 98
#define MAX_TILE_WIDTH 132
#define TILE_HEIGHT 62
#define MAX_TILE_HEIGHT 112
#define TILE_GAP 4
#define TILE_LINE 13

/* The members of one kind; or during the search, the latest network of that kind. */
typedef struct {
  const CasNetwork *network; /* the one that is drawn; NULL if there is none */
  int member;                /* its index */
  int count;
  double share; /* of them all, from 0 to 1; NaN during the search */
} Tile;

static const CasNetwork *network_of(const CasScene *scene) {
  return cas_scene_frame(scene)->event.network;
}

gboolean cas_scene_has_members(const CasScene *scene) {
  return cas_scene_frame(scene)->event.kind != CAS_EVENT_ENCODING &&
         (cas_setup_cross_validates(scene->run->setup) ||
          cas_network_kind(network_of(scene)) == CAS_KIND_COMMITTEE);
}

static double share_of(const CasNetwork *committee, int index) {
  double total = 0;
  for (int m = 0; m < committee->n_members; m++)
    total += committee->members[m].share;
  return total > 0 ? committee->members[index].share / total : 0;
}

/* All but the networks. Each kind is stood for by its largest share. */
static void count_members(const CasNetwork *committee, Tile tiles[N_KINDS]) {
  for (int m = 0; m < committee->n_members; m++) {
    Tile *tile = &tiles[committee->members[m].kind];
    if (tile->count++ == 0 || committee->members[m].share > committee->members[tile->member].share)
      tile->member = m;
    tile->share += share_of(committee, m);
  }
}

int cas_scene_member(const CasScene *scene) {
  const CasNetwork *committee = network_of(scene);
  if (cas_network_kind(committee) != CAS_KIND_COMMITTEE)
    return -1;
  if (scene->member > 0 && scene->member <= committee->n_members)
    return scene->member - 1;
  Tile tiles[N_KINDS] = {0};
  count_members(committee, tiles);
  const Tile *largest = tiles;
  for (const Tile *tile = tiles; tile < tiles + N_KINDS; tile++)
    largest = tile->share > largest->share ? tile : largest;
  return largest->member;
}

static const CasNetwork *take_out(CasCanvas *canvas, const CasNetwork *committee, int index) {
  CasMemoKey key = {committee, "member", .index = index};
  const CasNetwork *member = cas_memo_find(canvas, key);
  return member ? member
                : cas_memo_keep(canvas, key, cas_network_member(committee, index),
                                (GDestroyNotify)cas_network_unref);
}

const CasNetwork *cas_shown_member(CasCanvas *canvas, const CasScene *scene) {
  int index = cas_scene_member(scene);
  return index < 0 ? network_of(scene) : take_out(canvas, network_of(scene), index);
}

char *cas_describe_shown_member(const CasScene *scene) {
  int index = cas_scene_member(scene);
  return index < 0 ? NULL
                   : g_strdup_printf(_("Member %d of %d"), index + 1, network_of(scene)->n_members);
}

/* `shown` is a member that stands for its kind, or -1. */
static void gather_members(CasCanvas *canvas, const CasNetwork *committee, int shown,
                           Tile tiles[N_KINDS]) {
  count_members(committee, tiles);
  if (shown >= 0)
    tiles[committee->members[shown].kind].member = shown;
  for (Tile *tile = tiles; tile < tiles + N_KINDS; tile++)
    tile->network = tile->count > 0 ? take_out(canvas, committee, tile->member) : NULL;
}

/* The linear model is where every search starts, and needs no reminder. */
static void gather_tried(const CasScene *scene, Tile tiles[N_KINDS]) {
  for (int index = 0; index <= scene->frame; index++) {
    const CasEvent *event = &cas_history_frame(&scene->run->history, index)->event;
    if (event->kind != CAS_EVENT_SIZE_TRAINED && index < scene->frame)
      continue;
    CasKind kind = cas_network_kind(event->network);
    if (kind != CAS_KIND_LINEAR && kind != CAS_KIND_COMMITTEE)
      tiles[kind] = (Tile){event->network, -1, 1, NAN};
  }
}

static int count_tiles(const Tile tiles[N_KINDS]) {
  int count = 0;
  for (int kind = 0; kind < N_KINDS; kind++)
    count += tiles[kind].network != NULL;
  return count;
}

static CasRect place_of(CasRect area, int place, int count, gboolean is_column) {
  double height =
      is_column ? fmin((area.height + TILE_GAP) / count - TILE_GAP, MAX_TILE_HEIGHT) : area.height;
  double width = is_column ? area.width : (area.width + TILE_GAP) / count - TILE_GAP;
  return (CasRect){area.x + (is_column ? 0 : place * (width + TILE_GAP)),
                   area.y + (is_column ? place * (height + TILE_GAP) : 0), fmax(width, 1),
                   fmax(height, 1)};
}

static void draw_tile(CasCanvas *canvas, CasRect box, const CasEncoding *encoding, CasKind kind,
                      const Tile *tile, gboolean is_shown) {
  const CasTheme *theme = canvas->theme;
  cas_path_rounded(canvas, cas_rect_inset(box, 1, 1, 1, 1), 6);
  cas_set_colour(canvas, is_shown ? theme->ink : cas_colour_mix(theme->grid, theme->muted, 0.25),
                 1);
  cairo_set_line_width(canvas->cr, is_shown ? 1.5 : 1);
  cairo_stroke(canvas->cr);
  CasRect inside = cas_rect_inset(box, 6, 3, 6, 4);
  g_autofree char *share =
      isnan(tile->share) ? g_strdup("") : g_strdup_printf("%.0f%%", 100 * tile->share);
  g_autofree char *name = tile->count > 1
                              ? g_strdup_printf("%s ×%d", cas_kind_label(kind), tile->count)
                              : g_strdup(cas_kind_label(kind));
  g_autofree char *size = cas_network_describe_size(tile->network);
  CasRect line = cas_rect_take_top(&inside, TILE_LINE);
  cas_draw_text(canvas, line.x, line.y, name,
                (CasTextStyle){0, 0, CAS_SMALL_TEXT_SIZE, line.width, .bold = TRUE});
  line = cas_rect_take_top(&inside, TILE_LINE);
  double room = line.width - cas_text_width(canvas, share, CAS_SMALL_TEXT_SIZE) - 2;
  if (kind != CAS_KIND_LINEAR)
    cas_draw_text(
        canvas, line.x, line.y, size,
        (CasTextStyle){0, 0, CAS_SMALL_TEXT_SIZE, fmax(room, 1), .colour = &theme->muted});
  cas_draw_text(canvas, line.x + line.width, line.y, share,
                (CasTextStyle){1, 0, .size = CAS_SMALL_TEXT_SIZE});
  if (inside.height > 14)
    cas_draw_member_thumbnail(canvas, cas_rect_inset(inside, 3, 3, 3, 1), encoding, tile->network);
}

void cas_draw_committee(CasCanvas *canvas, CasRect area, const CasEncoding *encoding,
                        const CasNetwork *committee) {
  Tile tiles[N_KINDS] = {0};
  gather_members(canvas, committee, -1, tiles);
  int count = count_tiles(tiles);
  gboolean is_column = area.width < count * TILE_WIDTH;
  area.height = is_column ? area.height : fmin(area.height, MAX_TILE_HEIGHT);
  for (int kind = 0, place = 0; kind < N_KINDS; kind++)
    if (tiles[kind].network)
      draw_tile(canvas, place_of(area, place++, count, is_column), encoding, kind, &tiles[kind],
                FALSE);
}

/* A click on the tile that is shown goes on to the next member of its kind. */
static void offer_tile(CasCanvas *canvas, CasRect box, const CasNetwork *committee,
                       const Tile *tile, gboolean is_shown) {
  CasKind kind = committee->members[tile->member].kind;
  int next = tile->member;
  do
    next = (next + is_shown) % committee->n_members;
  while (committee->members[next].kind != kind);
  if (cas_add_target(canvas, box, next + 1))
    cas_set_readout(canvas,
                    g_dngettext(GETTEXT_PACKAGE, "%d member, with %.0f%% of the answer\n%s",
                                "%d members, with %.0f%% of the answer\n%s", tile->count),
                    tile->count, 100 * tile->share,
                    !is_shown         ? _("Click to enlarge")
                    : tile->count > 1 ? _("Click for the next")
                                      : _("It is shown large"));
}

static void draw_tiles(CasCanvas *canvas, const CasScene *scene, const Tile tiles[N_KINDS],
                       const CasNetwork *shown) {
  int count = count_tiles(tiles);
  gboolean is_column = canvas->area.width > 1.15 * canvas->area.height;
  double size = is_column ? CLAMP(canvas->area.width / 5, TILE_WIDTH, MAX_TILE_WIDTH)
                          : CLAMP(canvas->area.height / 5, TILE_HEIGHT, MAX_TILE_HEIGHT);
  CasRect area = is_column
                     ? cas_rect_inset(cas_rect_take_right(&canvas->area, size + 6), 6, 0, 0, 0)
                     : cas_rect_inset(cas_rect_take_bottom(&canvas->area, size + 4), 0, 4, 0, 0);
  for (int kind = 0, place = 0; kind < N_KINDS; kind++) {
    const Tile *tile = &tiles[kind];
    if (!tile->network)
      continue;
    CasRect box = place_of(area, place++, count, is_column);
    draw_tile(canvas, box, scene->run->setup->encoding, kind, tile, tile->network == shown);
    if (tile->member >= 0)
      offer_tile(canvas, box, network_of(scene), tile, tile->network == shown);
  }
}

/* Details that do not fit on the line are left out. */
static void draw_caption(CasCanvas *canvas, CasRect line, const CasScene *scene,
                         const CasNetwork *shown, gboolean is_whole) {
  g_autofree char *which = cas_describe_shown_member(scene);
  g_autofree char *what = cas_network_describe(shown);
  g_autoptr(GString) text = g_string_new(which);
  g_string_append_printf(text, "%s%s", which ? ": " : "", what);
  int n_connections = cas_network_connections(shown);
  int n_steps = cas_count_steps(shown);
  g_autofree char *connections = g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%d connection", "%d connections", n_connections),
      n_connections);
  g_autofree char *steps =
      g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d step", "%d steps", n_steps), n_steps);
  const char *const details[] = {is_whole ? NULL : _("strongest links only"), connections,
                                 n_steps > 0 && n_steps < cas_network_hidden_units(shown) ? steps
                                                                                          : NULL};
  for (gsize i = 0; i < G_N_ELEMENTS(details); i++) {
    g_autofree char *longer = g_strjoin(" · ", text->str, details[i], NULL);
    if (cas_text_width(canvas, longer, CAS_SMALL_TEXT_SIZE) < line.width)
      g_string_assign(text, longer);
  }
  cas_draw_text(
      canvas, line.x, line.y + line.height / 2 + 1, text->str,
      (CasTextStyle){0, 0.5, CAS_SMALL_TEXT_SIZE, line.width, .colour = &canvas->theme->muted});
}

void cas_paint_committee(CasCanvas *canvas, const CasScene *scene) {
  const CasNetwork *shown = cas_shown_member(canvas, scene);
  Tile tiles[N_KINDS] = {0};
  gboolean is_committee = cas_scene_member(scene) >= 0;
  if (is_committee)
    gather_members(canvas, network_of(scene), cas_scene_member(scene), tiles);
  else if (cas_scene_frame(scene)->event.kind != CAS_EVENT_FINISHED)
    gather_tried(scene, tiles);
  CasRect line = cas_rect_take_bottom(&canvas->area, CAS_LINE_HEIGHT);
  if (!scene->is_lane && (is_committee || count_tiles(tiles) > 1))
    draw_tiles(canvas, scene, tiles, shown);

  CasMemberView view = {scene, shown, network_of(scene)};
  gboolean is_whole = TRUE;
  if (cas_network_kind(shown) == CAS_KIND_RULES)
    cas_draw_rules(canvas, &view);
  else if (cas_has_wide_layers(shown))
    cas_draw_layers(canvas, &view);
  else
    is_whole = cas_draw_units(canvas, &view);
  draw_caption(canvas, line, scene, shown, is_whole);
}
