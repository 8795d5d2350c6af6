#pragma once

/* The one way that rows are dealt at random into parts or folds: as a deck of lots, each a row or a
 * whole group. Saved studies resume on the deals that a seed gives, so those must never change. */

#include "data/problem.h"

typedef struct {
  int index; /* from 0, in the order of the lots' first rows */
  int n_rows;
  int class; /* of its first row once the deck is sorted; until then 0 */
  int share; /* the part or fold that it was dealt to */
} CasLot;

typedef struct {
  const CasProblem *problem;
  const int *rows; /* of the table; borrowed */
  int n_rows;
  int *lot_of; /* for each of those rows, its lot's index; NULL where each row is a lot */
  CasLot *lots;
  int n_lots;
} CasDeck;

/* Shuffled by the seed. With `grouped`, the problem's groups are the lots. */
CasDeck cas_deck_new(const CasProblem *problem, const int *rows, int n_rows, gboolean grouped,
                     guint64 seed);
void cas_deck_clear(CasDeck *deck);

typedef enum { CAS_CLASSES_BY_NUMBER, CAS_CLASSES_AS_THEY_COME } CasClassOrder;

/* Brings the lots of each class together, so that a deal is stratified. */
void cas_deck_sort(CasDeck *deck, CasClassOrder order);

/* Gives each lot in turn to the share that is furthest behind. The `shares` add up to 1, or are
 * NULL for equal ones. `rule`, if not NULL, may first name a lot's share, or give -1; `dealt` has
 * the rows in each share so far. */
typedef int CasDealRule(const CasDeck *deck, int position, const int *dealt);
void cas_deck_deal(CasDeck *deck, const double *shares, int n_shares, CasDealRule *rule);

/* The share of each row. Free it with g_free(). */
int *cas_deck_shares(const CasDeck *deck);

/* The same for equal folds, from 0, by one fixed shuffle. Groups stay whole, if there are several;
 * single rows and their copies can be `stratified`. With a split by time, the folds are periods. */
int *cas_deal_folds(const CasProblem *problem, const GArray *rows, int n_folds,
                    gboolean stratified);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasDeck, cas_deck_clear)
