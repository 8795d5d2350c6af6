#pragma once

/* The orders in which an explanation changes a row's inputs. Each is used in all its rotations,
 * forwards and in reverse. */

/* count x n_inputs. `ranked` has the inputs from the most influential. Any number of the first
 * orders is about as even as all of them. */
int *cas_even_orders(const int *ranked, int n_inputs, int count);
