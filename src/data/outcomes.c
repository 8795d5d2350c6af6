#include "data/outcomes.h"

#include "data/names.h"

#define TARGET_WORDS                                                                               \
  " target targets label labels outcome dependent groundtruth ziel zielvariable zielwert cible "   \
  "etiquette objetivo etiqueta alvo rotulo etichetta doel цель метка 标签 目标 "
#define CLASS_WORDS                                                                                \
  " class classes classification classlabel klasse classe clase klasa класс 类别 分类 クラス "
#define SERIES_WORDS " y target label outcome output out response class "

#define AMOUNT_AS_LAST_WORD 4.1

typedef enum { ANY, CLASSES, NUMBERS } Kind;

/* target.c sets these weights against that of the last place, which is 4. */
static const struct {
  Kind kind;
  double alone, last, elsewhere; /* as the whole name, as its last word, and as another */
  const char *words;
} vocabulary[] = {
    {ANY, 12, 6, 3, TARGET_WORDS},
    {ANY, CAS_TELLING_NAME, 3, 2, CLASS_WORDS},
    {ANY, CAS_TELLING_NAME, 4.5, 0,
     " response result output ergebnis resultat resultado risultato resultaat esito wynik sortie "
     "salida saida результат 结果 結果 "},
    /* What is predicted even from a price in the last place. */
    {CLASSES, 9, 0, 0, " churn churned exited attrition fraud fraudulent defaulted survived "},
    /* What befalls a case, or what it is found to be. */
    {CLASSES, CAS_TELLING_NAME, 5.5, 5,
     " survived survival survive survivor died dead death deceased mortality churn churned exited "
     "attrition diagnosis diagnose diagnostic prognosis malignant malignancy fraud fraudulent "
     "defaulted bankrupt bankruptcy spam phishing passed approved approval admitted admit accepted "
     "converted purchased bought clicked subscribed readmitted canceled cancelled anomaly "
     "defective faulty failed species cultivar sentiment verdict uberlebt ueberlebt bestanden "
     "survecu survie espece sobrevivio sobreviviente sobreviveu aprobado aprovado diagnostico "
     "especie fraude abandono sopravvissuto diagnosi specie overleefd soort диагноз выжил 诊断 "},
    {CLASSES, 5.5, 3, 2,
     " default disease stroke cancer defect defects fault failure success successful pass fail win "
     "won winner decision purchase conversion click recurrence relapse hired promoted edible "
     "poisonous variety sorte variedad variete "},
    /* What is commonly explained by everything else in its table. */
    {ANY, 4.2, 2.5, 2, " quality satisfaction risk qualitat qualite calidad qualidade qualita "},
    {NUMBERS, 4.2, AMOUNT_AS_LAST_WORD, 2,
     " price saleprice rent fare sales yield mpg charges demand tip expectancy preis kaufpreis "
     "umsatz ertrag "
     "prix ventes rendement precio ventas rendimiento preco vendas prezzo vendite prijs cena цена "
     "价格 価格 "},
    {ANY, 3.5, 2, 1,
     " salary wage wages revenue profit cost score scores rating grade strength consumption gehalt "
     "miete salaire loyer salario alquiler "},
    {CLASSES, 2, 2, 0,
     " status category type kind digit letter activity kategorie categorie categoria typ tipo "},
    {ANY, 2, 2, 0,
     " value income earnings count cnt total amount sold units quantity qty orders spend spending "
     "rate index level efficiency performance wert valeur valor "},
};

/* These leave the meaning of a name as it is: is_fraud, "Target variable". */
static const char fillers[] = " is has was will did the flag variable var column col value name "
                              "code true actual final binary yn ind indicator selling ";

/* With these, an outcome is another's or an earlier one, and so an input. */
static const char others[] = " previous prev prior past last history family parent lag predicted "
                             "pred expected flagged competitor comp unit list fuel ";

static const char inputs[] =
    " sex gender race ethnicity nationality religion country region state city county district "
    "province town zip zipcode postcode location site address name colour color brand manufacturer "
    "vendor store shop station symbol ticker season weekday holiday batch block subject operator "
    "source "
    "geschlecht sexe sexo sesso land pays pais stadt ville ciudad farbe couleur ";

double cas_outcome_weight(GStrv words, gboolean holds_classes, gboolean holds_numbers) {
  int n_telling = 0;
  int last = -1;
  for (int i = 0; words[i]; i++)
    if (!g_ascii_isdigit(*words[i]) && (!words[1] || !cas_word_is_in(words[i], fillers))) {
      n_telling++;
      last = i;
    }
  if (last < 0 || cas_any_word_is_in(words, others))
    return 0;
  double weight = 0;
  /* A value says little, and has been passed over, but a house's or a market's is a price. */
  if (holds_numbers && g_strcmp0(words[last + 1], "value") == 0)
    weight = cas_word_is_in(words[last], " house home property market ") ? AMOUNT_AS_LAST_WORD : 2;
  for (gsize v = 0; v < G_N_ELEMENTS(vocabulary); v++) {
    if (vocabulary[v].kind != ANY &&
        !(vocabulary[v].kind == CLASSES ? holds_classes : holds_numbers))
      continue;
    if (cas_word_is_in(words[last], vocabulary[v].words))
      weight = MAX(weight, n_telling == 1 ? vocabulary[v].alone : vocabulary[v].last);
    else if (n_telling > 1 && cas_any_word_is_in(words, vocabulary[v].words))
      weight = MAX(weight, vocabulary[v].elsewhere);
  }
  return weight == 0 && cas_word_is_in(words[last], inputs) ? -2.5 : weight;
}

gboolean cas_column_names_classes(const CasColumn *column) {
  g_auto(GStrv) words = cas_name_words(column->name);
  return cas_name_is_in(words, CLASS_WORDS) || cas_name_is_in(words, " label labels target ");
}

/* As in Y1, out_2 or Class-3-fever. */
static gboolean is_numbered(GStrv words, const char *stem) {
  return words[0] && words[1] && g_str_equal(words[0], stem) && g_ascii_isdigit(*words[1]);
}

GArray *cas_sibling_outcomes(const CasTable *table, int column) {
  GArray *siblings = g_array_new(FALSE, FALSE, sizeof(int));
  g_auto(GStrv) own = cas_name_words(cas_table_column(table, column)->name);
  if (!own[0] || !is_numbered(own, own[0]) || !cas_word_is_in(own[0], SERIES_WORDS))
    return siblings;
  gboolean follows_x = FALSE;
  guint n_points = 0; /* x1, y1, x2, y2 are coordinates */
  for (int c = 0; c < (int)table->columns->len; c++) {
    g_auto(GStrv) words = cas_name_words(cas_table_column(table, c)->name);
    if (is_numbered(words, own[0])) {
      g_array_append_val(siblings, c);
      n_points += follows_x && g_str_equal(own[0], "y");
    }
    follows_x = is_numbered(words, "x");
  }
  gboolean is_set = siblings->len > MAX(n_points, 1) && siblings->len < table->columns->len;
  return is_set ? siblings : g_array_set_size(siblings, 0);
}
