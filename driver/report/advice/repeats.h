// The variants that a case ranks apart: after how many uses their analysis has paid.
#ifndef DRIVER_REPORT_REPEATS_H
#define DRIVER_REPORT_REPEATS_H

#include "choice.h"

// Whether some row of `chosen`, from qualify_apart, is worth having beside the choice `once`: it is
// clearly faster than the best row at its point, or there is none.
bool repeats_pay(const choice *once, const pick *chosen);
// "against auto its analysis pays after 7 uses", or NULL where nothing can be said.
const char *repeats_payoff(const choice *once, const pick *chosen);
// The advice as a clause for advice.csv, beginning with "; ". It is empty for an empty pick.
const char *repeats_clause(const choice *once, const pick *chosen);

#endif
