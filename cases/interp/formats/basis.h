// Three vectors that need not be orthogonal.
#ifndef INTERP_BASIS_H
#define INTERP_BASIS_H

#include <stdbool.h>

typedef struct interp_basis {
    double vector[3][3];
} interp_basis;

double interp_dot(const double a[3], const double b[3]);
// Negative for a left-handed basis.
double interp_basis_volume(const interp_basis *basis);
// Makes the third vector the unit normal of the other two, or zero if they are parallel.
void interp_basis_complete(interp_basis *basis);
// Finds the basis for which dual[i] . basis[j] is 1 if i = j and else 0. False if there is none.
bool interp_basis_dual(const interp_basis *basis, interp_basis *dual);
// The same for the first `count` vectors of an independent basis, within the space that they span.
interp_basis interp_basis_dual_within(const interp_basis *basis, unsigned count);

#endif
