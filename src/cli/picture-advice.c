#include "cli/picture-advice.h"

#include "core/error.h"
#include "data/picture-roles.h"
#include "pretrained/catalogue.h"

void cas_suggest_features(CasProblem *problem) {
  const CasPictureFormat *format = cas_problem_pictures(problem);
  if (!format || format->features || !problem->table->are_photographs)
    return;
  const CasPretrained *best = cas_pretrained_at(0);
  g_autofree char *size = g_format_size(best->size);
  g_autofree char *way =
      cas_pretrained_is_there(best)
          ? g_strdup_printf(_("Add “--features %s”."), best->name)
          : g_strdup_printf(_("Run “cascade-lab-cli features fetch %s” once (%s), and add "
                              "“--features %s”."),
                            best->name, size, best->name);
  g_ptr_array_add(problem->remarks,
                  g_strdup_printf(_("These look like photographs, which are usually learnt far "
                                    "better from pretrained features than from %d × %d pixels. %s"),
                                  format->shape.width, format->shape.height, way));
}
