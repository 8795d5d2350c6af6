#include "study/standings.h"

typedef struct {
  CasStanding standing;
  int contest;
  int rounds; /* that it has got through */
} Place;

static CasStanding stand(const CasStudy *study, int dataset, int entrant, int n_trials) {
  CasStanding standing = {.entrant = entrant};
  g_autofree double *losses = g_new0(double, n_trials);
  for (int i = 0; i < n_trials; i++) {
    const CasTrial *trial = cas_study_trial(study, (CasJob){dataset, entrant, i});
    losses[i] = trial && isfinite(trial->validation_loss) ? trial->validation_loss : NAN;
    standing.n_runs += trial != NULL;
  }
  standing.loss = cas_summarise(losses, n_trials);
  standing.failures = standing.n_runs - standing.loss.count;
  return standing;
}

/* A setting that fails on some seeds is not saved by its mean on the others. */
static int by_merit(const void *a, const void *b) {
  const CasStanding *x = &((const Place *)a)->standing;
  const CasStanding *y = &((const Place *)b)->standing;
  int further = ((const Place *)b)->rounds - ((const Place *)a)->rounds;
  if (further != 0)
    return further;
  if ((x->loss.count == 0) != (y->loss.count == 0))
    return x->loss.count == 0 ? 1 : -1;
  if (x->failures != y->failures)
    return x->failures - y->failures;
  return x->loss.mean < y->loss.mean   ? -1
         : x->loss.mean > y->loss.mean ? 1
                                       : x->entrant - y->entrant;
}

static int count_contests(const CasStudyPlan *plan) {
  int axis = cas_plan_rows_axis(plan);
  return axis < 0 ? 1 : cas_plan_axis(plan, axis)->n_values;
}

/* Ranks those who are still in. Says whether they have all the trials of the round. */
static gboolean rank(const CasStudy *study, int dataset, int round, GArray *places) {
  int n_trials = cas_plan_trials_by(study->plan, dataset, round);
  gboolean is_over = TRUE;
  for (Place *place = (Place *)places->data; place < (Place *)places->data + places->len; place++)
    if (!place->standing.is_dropped) {
      place->standing = stand(study, dataset, place->standing.entrant, n_trials);
      place->rounds = round;
      is_over &= place->standing.n_runs == n_trials;
    }
  g_array_sort(places, by_merit);
  return is_over;
}

/* Place, the best first, after at most that many rounds. `played` gets how many are over. */
static GArray *play(const CasStudy *study, int dataset, int n_rounds, int *played) {
  const CasStudyPlan *plan = study->plan;
  int axis = cas_plan_rows_axis(plan);
  GArray *places = g_array_new(FALSE, FALSE, sizeof(Place));
  for (int e = 0; e < (int)plan->entrants->len; e++)
    g_array_append_vals(
        places,
        &(Place){{.entrant = e}, .contest = axis < 0 ? 0 : cas_plan_entrant(plan, e)->levels[axis]},
        1);
  int field = (int)places->len / count_contests(plan);
  for (*played = 0; *played < n_rounds && rank(study, dataset, *played, places);) {
    gboolean is_last = cas_plan_trials_by(plan, dataset, *played) == cas_plan_trials(plan, dataset);
    g_autofree int *ahead = g_new0(int, count_contests(plan));
    field = is_last ? field : cas_better_half(field);
    for (Place *place = (Place *)places->data; place < (Place *)places->data + places->len;
         place++) {
      int position = ahead[place->contest]++;
      place->standing.is_dropped = position >= field;
      place->standing.is_chosen = is_last && position == 0 && place->standing.loss.count > 0;
    }
    *played = is_last ? G_MAXINT : *played + 1;
  }
  return places;
}

GArray *cas_sweep_standings(const CasStudy *study, int dataset) {
  int played = 0;
  g_autoptr(GArray) places = play(study, dataset, G_MAXINT, &played);
  GArray *standings = g_array_sized_new(FALSE, FALSE, sizeof(CasStanding), places->len);
  for (guint i = 0; i < places->len; i++) {
    CasStanding standing = g_array_index(places, Place, i).standing;
    standing.is_chosen = cas_study_is_chosen(study, dataset, standing.entrant);
    g_array_append_val(standings, standing);
  }
  return standings;
}

CasSummary cas_sweep_loss(const CasStudy *study, int dataset, int entrant) {
  return stand(study, dataset, entrant, cas_plan_trials(study->plan, dataset)).loss;
}

const char *cas_sweep_loss_title(const CasStudyData *data) {
  return data->task == CAS_TASK_REGRESSION ? _("Validation RMSE") : _("Validation Brier score");
}

int cas_sweep_winner(const CasStudy *study, int dataset) {
  int best = -1;
  for (guint i = 0; study->winners && i < study->winners->len; i++) {
    CasJob job = g_array_index(study->winners, CasJob, i);
    if (job.dataset == dataset &&
        (best < 0 || cas_plan_training_rows(study->plan, dataset, job.entrant) >
                         cas_plan_training_rows(study->plan, dataset, best)))
      best = job.entrant;
  }
  return best;
}

/* FALSE if a result of the rounds before is missing. */
static gboolean add_jobs(GArray *jobs, const CasStudy *study, int dataset, int round) {
  const CasStudyPlan *plan = study->plan;
  int played = 0;
  g_autoptr(GArray) places = play(study, dataset, round, &played);
  for (int trial = cas_plan_trials_by(plan, dataset, round - 1);
       trial < cas_plan_trials_by(plan, dataset, round); trial++)
    for (guint i = 0; i < places->len; i++) {
      const CasStanding *standing = &g_array_index(places, Place, i).standing;
      if (!standing->is_dropped && cas_plan_enters(plan, dataset, standing->entrant) &&
          !cas_plan_entrant(plan, standing->entrant)->is_outside)
        g_array_append_vals(jobs, &(CasJob){dataset, standing->entrant, trial}, 1);
    }
  return played >= round;
}

GArray *cas_study_round(const CasStudy *study, int round) {
  g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(CasJob));
  if (round > 0 && !study->plan->halves)
    return NULL;
  for (int dataset = 0; dataset < (int)study->plan->datasets->len; dataset++)
    if (!add_jobs(jobs, study, dataset, round))
      return NULL;
  return round == 0 || jobs->len > 0 ? g_steal_pointer(&jobs) : NULL;
}

void cas_sweep_choose(CasStudy *study) {
  g_clear_pointer(&study->winners, g_array_unref);
  if (cas_plan_kind(study->plan) != CAS_STUDY_SWEEP)
    return;
  g_autoptr(GArray) winners = g_array_new(FALSE, FALSE, sizeof(CasJob));
  for (int dataset = 0; dataset < (int)study->plan->datasets->len; dataset++) {
    int played = 0;
    g_autoptr(GArray) places = play(study, dataset, G_MAXINT, &played);
    if (played < G_MAXINT)
      return;
    for (const Place *place = (Place *)places->data; place < (Place *)places->data + places->len;
         place++)
      if (place->standing.is_chosen)
        g_array_append_vals(winners, &(CasJob){dataset, place->standing.entrant, 0}, 1);
  }
  study->winners = g_steal_pointer(&winners);
}

GArray *cas_sweep_winning_jobs(const CasStudy *study) {
  GArray *jobs = g_array_new(FALSE, FALSE, sizeof(CasJob));
  for (guint i = 0; study->winners && i < study->winners->len; i++)
    for (CasJob job = g_array_index(study->winners, CasJob, i);
         job.trial < cas_plan_trials(study->plan, job.dataset); job.trial++)
      if (!cas_study_trial(study, job)->failure)
        g_array_append_val(jobs, job);
  return jobs;
}
