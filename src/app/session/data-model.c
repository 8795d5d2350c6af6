#include "app/session/data-model.h"

#include "app/session/download.h"
#include "core/error.h"
#include "data/split.h"

/* The thread owns the state until it returns. */
typedef struct {
  CasDataState *state;
  gboolean is_new;
  gboolean is_untouched; /* only its source was chosen */
  int progress;
} Job;

struct _CasDataModel {
  GObject parent;
  CasDataState *state;
  CasDataState *refused;
  CasDataChoices *edited; /* NULL while they are the state's */
  gboolean must_reread;
  GTask *task;
};

G_DEFINE_FINAL_TYPE(CasDataModel, cas_data_model, G_TYPE_OBJECT)

const char *cas_data_state_objection(const CasDataState *state) {
  if (state->error)
    return state->error->message;
  return state->choices->horizon > 0 ? state->series.objection : state->draft->objection;
}

int cas_data_state_misread(const CasDataState *state) {
  if (state->series.set)
    return -1;
  for (int c = 0; state->draft && state->draft->misread && c < (int)state->table->columns->len; c++)
    if (cas_table_column(state->table, c)->problem && state->draft->roles[c] != CAS_ROLE_IGNORE)
      return c;
  return -1;
}

CasRole cas_data_state_role(const CasDataState *state, int column) {
  const CasPictureFormat *pictures = state->table->pictures;
  CasRole role = state->draft ? state->draft->roles[column] : CAS_ROLE_IGNORE;
  gboolean names_pictures =
      pictures && g_strcmp0(pictures->column, cas_table_column(state->table, column)->name) == 0;
  return state->draft && names_pictures && role == CAS_ROLE_IGNORE ? state->draft->roles[0] : role;
}

const char *cas_data_state_role_label(const CasDataState *state, int column) {
  const char *name = cas_table_column(state->table, column)->name;
  for (int part = 0; state->series.set && part < CAS_N_TIME_PARTS; part++)
    if (g_strcmp0(state->series.set->format->time[part].name, name) == 0)
      return _("Time");
  return cas_role_label(cas_data_state_role(state, column));
}

int cas_count_inputs(const CasProblem *problem) {
  int n_inputs = 0;
  for (guint c = 0; c < problem->table->columns->len; c++)
    n_inputs += problem->roles[c] == CAS_ROLE_INPUT;
  return n_inputs;
}

char *cas_describe_sources(const CasProblem *problem) {
  int n_inputs = cas_count_inputs(problem);
  int n_values = cas_table_n_picture_values(problem->table);
  if (n_values == 0 || problem->roles[0] != CAS_ROLE_INPUT)
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "from %d column", "from %d columns", n_inputs), n_inputs);
  if (n_inputs <= n_values)
    return g_strdup(_("from pictures"));
  return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "from pictures and %d column",
                                     "from pictures and %d columns", n_inputs - n_values),
                         n_inputs - n_values);
}

char *cas_describe_problem(const CasProblem *problem) {
  int n_inputs = cas_count_inputs(problem);
  GString *text = g_string_new(NULL);
  if (problem->table->pictures)
    g_string_printf(text,
                    g_dngettext(GETTEXT_PACKAGE, "%u picture", "%u pictures", problem->rows->len),
                    problem->rows->len);
  else
    g_string_printf(
        text, g_dngettext(GETTEXT_PACKAGE, "%u rows, %d input", "%u rows, %d inputs", n_inputs),
        problem->rows->len, n_inputs);
  if (problem->task == CAS_TASK_CLASSIFICATION)
    g_string_append_printf(
        text, g_dngettext(GETTEXT_PACKAGE, ", %u class", ", %u classes", problem->classes->len),
        problem->classes->len);
  return g_string_free(text, FALSE);
}

GPtrArray *cas_list_remarks(const CasProblem *problem) {
  GPtrArray *remarks = g_ptr_array_new();
  for (guint i = 0; i < problem->remarks->len; i++) {
    char *remark = problem->remarks->pdata[i];
    gboolean has_button = problem->suspected_gap && strstr(remark, problem->suspected_gap) &&
                          strstr(remark, "--missing");
    g_ptr_array_insert(remarks, has_button ? 0 : -1, remark);
  }
  return remarks;
}

char *cas_without_options(const char *message) {
  g_autofree char *valid = g_utf8_make_valid(message, -1);
  g_autoptr(GRegex) hint = g_regex_new(" \\(--[a-z][^()]*\\)", 0, 0, NULL);
  return g_regex_replace_literal(hint, valid, -1, 0, "", 0, NULL);
}

static void free_state(CasDataState *state) {
  cas_data_choices_free(state->choices);
  g_strfreev(state->sheets);
  g_clear_pointer(&state->table, cas_table_unref);
  g_bytes_unref(state->spreads);
  g_bytes_unref(state->histograms);
  g_clear_pointer(&state->draft, cas_problem_unref);
  cas_series_state_clear(&state->series);
  g_clear_error(&state->error);
  g_free(state);
}

static void free_job(gpointer data) {
  g_clear_pointer(&((Job *)data)->state, free_state);
  g_free(data);
}

static void read_table(Job *job, GCancellable *cancellable) {
  CasDataState *state = job->state;
  state->kind = cas_source_kind(state->choices->source);
  state->sheets = cas_source_sheets(state->choices->source);
  state->table = cas_data_choices_load(state->choices, &job->progress, cancellable, &state->error);
  if (!state->table) {
    const CasPretrained *missing =
        cas_weights_to_download(&(CasPictureFormat){.features = state->choices->features}, NULL);
    /* The engine's message leads to the command line, but here a button is at hand. */
    if (missing && g_error_matches(state->error, CAS_ERROR, CAS_ERROR_WEIGHTS)) {
      g_clear_error(&state->error);
      cas_error_set(&state->error, CAS_ERROR_WEIGHTS,
                    _("%s is not on this computer yet. Download it, or choose Pixels."),
                    missing->title);
    }
    return;
  }
  guint n_columns = state->table->columns->len;
  CasSpread *spreads = cas_table_spreads(state->table, NULL);
  state->spreads = g_bytes_new_take(spreads, n_columns * sizeof *spreads);
  state->histograms = g_bytes_new_take(cas_table_histograms(state->table, spreads),
                                       n_columns * sizeof(CasHistogram));
}

static void work(GTask *task, G_GNUC_UNUSED gpointer model, gpointer data,
                 GCancellable *cancellable) {
  CasDataState *state = ((Job *)data)->state;
  if (!state->table)
    read_table(data, cancellable);
  if (state->table && !g_cancellable_is_cancelled(cancellable)) {
    state->series = cas_series_state_new(state->choices, state->table);
    state->draft =
        cas_series_state_draft(&state->series, state->choices, state->table, &state->error);
  }
  g_autoptr(CasSplit) split = state->draft ? cas_split_new(state->draft, 1) : NULL;
  for (int part = 0; split && part < CAS_N_PARTS; part++)
    state->part_rows[part] = (int)split->rows[part]->len;
  g_task_return_boolean(task, TRUE);
}

static void drop_task(CasDataModel *self) {
  if (self->task)
    g_cancellable_cancel(g_task_get_cancellable(self->task));
  g_clear_object(&self->task);
}

static void drop_edits(CasDataModel *self) {
  g_clear_pointer(&self->edited, cas_data_choices_free);
  self->must_reread = FALSE;
}

static void show(CasDataModel *self, CasDataState *state, gboolean is_new) {
  CasDataState *old = self->state;
  self->state = state;
  drop_edits(self);
  g_signal_emit_by_name(self, "changed");
  if (is_new)
    g_signal_emit_by_name(self, "opened");
  g_clear_pointer(&old, free_state);
}

/* The pixels are shown first, so that Stop leaves something to train on. */
static void prefer_features(CasDataModel *self) {
  const CasDataState *state = self->state;
  const CasPretrained *best = cas_pretrained_at(0);
  if (self->task || !state->table->are_photographs || state->choices->features ||
      !cas_pretrained_is_there(best))
    return;
  cas_data_model_edit(self)->features = g_strdup(best->name);
  cas_data_model_apply(self, TRUE);
}

static void on_done(GObject *object, GAsyncResult *result, G_GNUC_UNUSED gpointer data) {
  CasDataModel *self = CAS_DATA_MODEL(object);
  Job *job = g_task_get_task_data(G_TASK(result));
  if (G_TASK(result) != self->task)
    return;
  g_clear_object(&self->task);
  CasDataState *state = g_steal_pointer(&job->state);
  if (job->is_new && !state->table) {
    g_clear_pointer(&self->refused, free_state);
    self->refused = state;
    g_signal_emit_by_name(self, "refused", state->error);
  } else {
    show(self, state, job->is_new);
    if (job->is_untouched)
      prefer_features(self);
  }
  g_signal_emit_by_name(self, "busy");
}

static void start(CasDataModel *self, CasDataState state, gboolean is_new) {
  drop_task(self);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  Job job = {g_memdup2(&state, sizeof state), .is_new = is_new};
  self->task = g_task_new(self, cancellable, on_done, NULL);
  g_task_set_task_data(self->task, g_memdup2(&job, sizeof job), free_job);
  g_task_run_in_thread(self->task, work);
  g_signal_emit_by_name(self, "busy");
}

void cas_data_model_open_with(CasDataModel *self, CasDataChoices *choices) {
  if (self->edited)
    cas_data_model_cancel(self);
  start(self, (CasDataState){.choices = choices}, TRUE);
}

void cas_data_model_open(CasDataModel *self, const char *source) {
  CasDataChoices *choices = cas_data_choices_new(source);
  choices->horizon = CAS_GUESSED_HORIZON;
  cas_data_model_open_with(self, choices);
  ((Job *)g_task_get_task_data(self->task))->is_untouched = TRUE;
}

void cas_data_model_adopt_refused(CasDataModel *self) {
  cas_data_model_cancel(self);
  if (self->refused)
    show(self, g_steal_pointer(&self->refused), TRUE);
}

CasDataChoices *cas_data_model_edit(CasDataModel *self) {
  if (!self->edited)
    self->edited = cas_data_choices_copy(self->state->choices);
  return self->edited;
}

void cas_data_model_apply(CasDataModel *self, gboolean reread) {
  const CasDataState *old = self->state;
  CasDataState state = {.choices = cas_data_choices_copy(cas_data_model_edit(self))};
  self->must_reread |= reread;
  if (old->table && !self->must_reread)
    state = (CasDataState){state.choices,
                           old->kind,
                           g_strdupv(old->sheets),
                           cas_table_ref(old->table),
                           g_bytes_ref(old->spreads),
                           .histograms = g_bytes_ref(old->histograms)};
  start(self, state, FALSE);
}

void cas_data_model_replace(CasDataModel *self, CasDataChoices *choices) {
  drop_edits(self);
  self->edited = choices;
  cas_data_model_apply(self, TRUE);
}

void cas_data_model_cancel(CasDataModel *self) {
  gboolean was_edited = self->edited != NULL;
  drop_task(self);
  drop_edits(self);
  if (was_edited)
    g_signal_emit_by_name(self, "changed");
  g_signal_emit_by_name(self, "busy");
}

gboolean cas_data_model_is_busy(CasDataModel *self) {
  return self->task != NULL;
}

double cas_data_model_get_progress(CasDataModel *self) {
  Job *job = self->task ? g_task_get_task_data(self->task) : NULL;
  return job ? g_atomic_int_get(&job->progress) / 1000.0 : 1;
}

const CasDataState *cas_data_model_get_state(CasDataModel *self) {
  return self->state;
}

static gboolean is_ready(CasDataModel *self) {
  return self->state && !self->task && !cas_data_state_objection(self->state);
}

CasProblem *cas_data_model_get_problem(CasDataModel *self) {
  return is_ready(self) && !self->state->series.set ? self->state->draft : NULL;
}

CasSeriesSet *cas_data_model_get_series(CasDataModel *self) {
  return is_ready(self) ? self->state->series.set : NULL;
}

static void finalize(GObject *object) {
  CasDataModel *self = CAS_DATA_MODEL(object);
  g_clear_pointer(&self->state, free_state);
  g_clear_pointer(&self->refused, free_state);
  drop_edits(self);
  G_OBJECT_CLASS(cas_data_model_parent_class)->finalize(object);
}

static void cas_data_model_class_init(CasDataModelClass *class) {
  static const char *const plain[] = {"changed", "opened", "busy"};
  GType type = G_TYPE_FROM_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  for (gsize i = 0; i < G_N_ELEMENTS(plain); i++)
    g_signal_new(plain[i], type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("refused", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_ERROR);
}

static void cas_data_model_init(G_GNUC_UNUSED CasDataModel *self) {}
