#include "algorithms/encoder.h"
#include "report/sections.h"
#include "study/report/methods.h"
#include "study/report/ranks.h"
#include "study/wording.h"

/* A key is an algorithm's citation, an optimiser, or another method. */
static const struct {
  const char *key, *text;
} sources[] = {
    {"Baluja and Fahlman, 1994",
     "Baluja, S. and Fahlman, S. E. (1994). Reducing network depth in the cascade-correlation "
     "learning architecture. Technical Report CMU-CS-94-209, Carnegie Mellon University."},
    {"blend", "Breiman, L. (1996). Stacked regressions. Machine Learning 24(1), 49–64."},
    {"brier", "Brier, G. W. (1950). Verification of forecasts expressed in terms of probability. "
              "Monthly Weather Review 78(1), 1–3."},
    {"ranks", "Demšar, J. (2006). Statistical comparisons of classifiers over multiple data sets. "
              "Journal of Machine Learning Research 7, 1–30."},
    {"quickprop", "Fahlman, S. E. (1988). An empirical study of learning speed in back-propagation "
                  "networks. Technical Report CMU-CS-88-162, Carnegie Mellon University."},
    {"Fahlman, 1991", "Fahlman, S. E. (1991). The recurrent cascade-correlation architecture. "
                      "Advances in Neural Information Processing Systems 3, 190–196."},
    {"Fahlman and Lebiere, 1990",
     "Fahlman, S. E. and Lebiere, C. (1990). The cascade-correlation learning architecture. "
     "Advances in Neural Information Processing Systems 2, 524–532."},
    {"blend", "Friedman, J. H. (2001). Greedy function approximation: a gradient boosting machine. "
              "The Annals of Statistics 29(5), 1189–1232."},
    {"friedman",
     "Friedman, M. (1937). The use of ranks to avoid the assumption of normality implicit in the "
     "analysis of variance. Journal of the American Statistical Association 32(200), 675–701."},
    {"resnet", "He, K., Zhang, X., Ren, S. and Sun, J. (2016). Deep residual learning for image "
               "recognition. Proceedings of CVPR, 770–778."},
    {"holm", "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
             "Scandinavian Journal of Statistics 6(2), 65–70."},
    {"halving", "Jamieson, K. and Talwalkar, A. (2016). Non-stochastic best arm identification and "
                "hyperparameter optimization. Proceedings of AISTATS, 240–248."},
    {"Khoo and Gedeon, 2008",
     "Khoo, S. and Gedeon, T. D. (2008). Generalisation performance vs. architecture variations in "
     "constructive cascade networks. Proceedings of ICONIP."},
    {"adam", "Kingma, D. P. and Ba, J. (2015). Adam: a method for stochastic optimization. "
             "Proceedings of ICLR."},
    {"encoder", "Kramer, M. A. (1991). Nonlinear principal component analysis using "
                "autoassociative neural networks. AIChE Journal 37(2), 233–243."},
    {"resampled", "Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. "
                  "Machine Learning 52(3), 239–281."},
    {"friedman", "Nemenyi, P. B. (1963). Distribution-free multiple comparisons. PhD thesis, "
                 "Princeton University."},
    {"Prechelt, 1994",
     "Prechelt, L. (1994). Proben1: a set of neural network benchmark problems and benchmarking "
     "rules. Technical Report 21/94, University of Karlsruhe."},
    {"rprop",
     "Riedmiller, M. and Braun, H. (1993). A direct adaptive method for faster "
     "backpropagation learning: the RPROP algorithm. Proceedings of the IEEE International "
     "Conference on Neural Networks, 586–591."},
    {"Rumelhart, Hinton and Williams, 1986",
     "Rumelhart, D. E., Hinton, G. E. and Williams, R. J. (1986). Learning representations by "
     "back-propagating errors. Nature 323, 533–536."},
    {"Treadgold and Gedeon, 1997 and 1998",
     "Treadgold, N. K. and Gedeon, T. D. (1997). A cascade network algorithm employing progressive "
     "RPROP. Biological and Artificial Computation: From Neuroscience to Technology, 733–742."},
    {"Treadgold and Gedeon, 1997 and 1998",
     "Treadgold, N. K. and Gedeon, T. D. (1998). Adaptive regularisation in a constructive cascade "
     "network. Proceedings of ICONIP."},
    {"sarprop",
     "Treadgold, N. K. and Gedeon, T. D. (1998). Simulated annealing and weight decay in adaptive "
     "learning: the SARPROP algorithm. IEEE Transactions on Neural Networks 9(4), 662–668."},
    {"Yao and Liu, 1997",
     "Yao, X. and Liu, Y. (1997). A new evolutionary system for evolving artificial neural "
     "networks. IEEE Transactions on Neural Networks 8(3), 694–713."},
};

typedef struct {
  gboolean is_used[G_N_ELEMENTS(sources)];
} Citations;

static void cite(Citations *citations, const char *key, gboolean if_so) {
  for (gsize i = 0; if_so && i < G_N_ELEMENTS(sources); i++)
    citations->is_used[i] |= g_strcmp0(sources[i].key, key) == 0;
}

static void cite_algorithm(Citations *citations, const CasAlgorithm *algorithm) {
  cite(citations, algorithm->citation, TRUE);
  /* A variant rests on the first algorithm that has its settings. */
  for (int i = 0; algorithm->defaults && cas_algorithm_at(i); i++)
    cite(citations, cas_algorithm_at(i)->citation,
         cas_algorithm_at(i)->settings == algorithm->settings && !cas_algorithm_at(i)->defaults);
  cite(citations, "rprop",
       algorithm->has_regions || algorithm->cross_validates ||
           algorithm->takes == CAS_TAKES_PIXELS);
  cite(citations, "blend", algorithm->cross_validates);
  cite(citations, "adam", algorithm->cross_validates);
}

static void cite_setup(Citations *citations, const CasSetup *setup) {
  const CasSettings *settings = setup->settings;
  cite(citations, "resnet", setup->encoding->pictures && setup->encoding->pictures->features);
  if (cas_settings_has(settings, "optimizer"))
    cite(citations, cas_settings_text(settings, "optimizer"), TRUE);
  cite(citations, "encoder", cas_encoder_code_size(settings) > 0);
}

static GPtrArray *list(const Citations *citations) {
  GPtrArray *texts = cas_sentences_new();
  for (gsize i = 0; i < G_N_ELEMENTS(sources); i++)
    if (citations->is_used[i])
      g_ptr_array_add(texts, g_strdup(sources[i].text));
  return texts;
}

GPtrArray *cas_run_references(const CasSetup *setup) {
  Citations citations = {0};
  cite_algorithm(&citations, setup->algorithm);
  cite_setup(&citations, setup);
  return list(&citations);
}

GPtrArray *cas_study_references(const CasStudy *study) {
  const CasStudyPlan *plan = study->plan;
  Citations citations = {0};
  g_autoptr(GPtrArray) algorithms = cas_methods_algorithms(plan);
  for (guint i = 0; i < algorithms->len; i++)
    cite_algorithm(&citations, algorithms->pdata[i]);
  for (guint slot = 0; slot < study->trials->len; slot++) {
    const CasTrial *trial = study->trials->pdata[slot];
    if (trial && trial->result)
      cite_setup(&citations, trial->result->setup);
  }
  g_autofree CasVerdict *verdicts = cas_study_verdicts(study);
  for (int d = 0; d < (int)plan->datasets->len; d++) {
    const CasStudyData *data = cas_plan_data(plan, d);
    for (guint e = 0; e < plan->entrants->len; e++) {
      gboolean is_tested = !isnan(verdicts[d * plan->entrants->len + e].p);
      cite(&citations, "holm", is_tested);
      cite(&citations, "resampled", is_tested && data->resampled);
    }
    cite(&citations, "brier",
         cas_plan_kind(plan) == CAS_STUDY_SWEEP && data->task == CAS_TASK_CLASSIFICATION);
  }
  g_autoptr(CasRanks) ranks = cas_ranks_new(study);
  cite(&citations, "ranks", ranks != NULL);
  cite(&citations, "friedman", ranks && ranks->count > 2);
  cite(&citations, "halving", plan->halves);
  return list(&citations);
}
