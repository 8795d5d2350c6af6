#include "app/widgets/picking.h"

#include "figures/committee.h"

static void pick(const CasPicking *self, int id) {
  static const char *const actions[] = {[CAS_PICKS_INDIVIDUAL] = "page.select",
                                        [CAS_PICKS_MEMBER] = "page.show-member",
                                        [CAS_PICKS_POINT] = "page.choose-size"};
  if (self->figure->picks == CAS_PICKS_PART)
    gtk_widget_activate_action(self->home, "page.select-part", "(si)", self->figure->id, id);
  else
    gtk_widget_activate_action(self->home, actions[self->figure->picks], "i", id);
}

static gboolean pick_unit(const CasPicking *self, int unit) {
  return gtk_widget_activate_action(self->home, "page.select-unit", "i", unit);
}

const CasTarget *cas_picking_find(const CasPicking *picking, double x, double y) {
  for (int i = (int)picking->targets->len - 1; i >= 0; i--)
    if (cas_rect_contains(g_array_index(picking->targets, CasTarget, i).area, x, y))
      return &g_array_index(picking->targets, CasTarget, i);
  return NULL;
}

void cas_picking_click(const CasPicking *picking, const CasTarget *target) {
  if (target->is_unit)
    pick_unit(picking, target->id == picking->scene->unit ? 0 : target->id);
  else
    pick(picking, target->id);
}

/* Selects the next of the hidden units that are drawn, or with none selected the first or last. */
static gboolean step_to_unit(const CasPicking *self, int step) {
  int from = self->scene->unit > 0 || step > 0 ? self->scene->unit : G_MAXINT;
  int nearest = 0;
  gboolean has_units = FALSE;
  for (guint i = 0; i < self->targets->len; i++) {
    const CasTarget *target = &g_array_index(self->targets, CasTarget, i);
    has_units |= target->is_unit;
    if (target->is_unit && (target->id - from) * step > 0 &&
        (!nearest || (target->id - nearest) * step < 0))
      nearest = target->id;
  }
  if (nearest)
    pick_unit(self, nearest);
  return has_units;
}

/* Members and points stand in a row, along which the keys step. */
static gboolean has_row(const CasPicking *self) {
  if (self->figure->picks == CAS_PICKS_POINT)
    return self->scene->run->frontier != NULL;
  return self->figure->picks == CAS_PICKS_MEMBER && cas_scene_member(self->scene) >= 0;
}

static void step_along(const CasPicking *self, guint key, int step) {
  const CasRun *run = self->scene->run;
  gboolean is_point = self->figure->picks == CAS_PICKS_POINT;
  int count = is_point ? cas_frontier_length(run->frontier)
                       : cas_scene_frame(self->scene)->event.network->n_members;
  int index = (is_point ? run->chosen_point : cas_scene_member(self->scene)) + step;
  if (key == GDK_KEY_Home || key == GDK_KEY_End)
    index = key == GDK_KEY_Home ? 0 : count - 1;
  pick(self, CLAMP(index, 0, count - 1) + !is_point);
}

/* Selects the target that lies nearest in a direction, straight ahead by preference. */
static void move_selection(const CasPicking *self, int selected, int right, int down) {
  const CasTarget *targets = (const CasTarget *)self->targets->data;
  const CasTarget *end = targets + self->targets->len;
  const CasTarget *current = targets;
  while (current < end && (current->id != selected || current->is_unit))
    current++;
  const CasTarget *nearest = current == end ? targets : NULL;
  double least = G_MAXDOUBLE;
  for (const CasTarget *target = targets; current < end && target < end; target++) {
    double x = target->area.x - current->area.x;
    double y = target->area.y - current->area.y;
    double ahead = x * right + y * down;
    double distance = ahead + 3 * fabs(x * down - y * right);
    if (!target->is_unit && target->id != selected && ahead > 0 && distance < least) {
      nearest = target;
      least = distance;
    }
  }
  if (nearest)
    pick(self, nearest->id);
}

gboolean cas_picking_press(const CasPicking *picking, guint key) {
  const CasScene *scene = picking->scene;
  int right = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
  gboolean is_arrow = right || down;
  gboolean can_move = is_arrow && picking->targets->len > 0;
  if (key == GDK_KEY_Escape)
    return scene->unit > 0 && pick_unit(picking, 0);
  /* In a committee, left and right are for its members. */
  if ((down || (right && !has_row(picking))) && step_to_unit(picking, right + down))
    return TRUE;
  if ((is_arrow || key == GDK_KEY_Home || key == GDK_KEY_End) && has_row(picking))
    step_along(picking, key, right + down);
  else if (can_move && picking->figure->picks == CAS_PICKS_PART)
    move_selection(picking, scene->part, right, down);
  else if (can_move && scene->run && cas_scene_individual(scene))
    move_selection(picking, cas_scene_individual(scene)->id, right, down);
  else
    return FALSE;
  return TRUE;
}
