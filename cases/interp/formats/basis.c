// Vector algebra for skewed cells.
#include "basis.h"

#include <math.h>

// Vectors count as dependent below this volume, relative to that of a box with their lengths.
#define FLAT 1e-9

double interp_dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double length(const double a[3])
{
    return sqrt(interp_dot(a, a));
}

static void cross(const double a[3], const double b[3], double divisor, double result[3])
{
    result[0] = (a[1] * b[2] - a[2] * b[1]) / divisor;
    result[1] = (a[2] * b[0] - a[0] * b[2]) / divisor;
    result[2] = (a[0] * b[1] - a[1] * b[0]) / divisor;
}

double interp_basis_volume(const interp_basis *basis)
{
    double normal[3];
    cross(basis->vector[0], basis->vector[1], 1, normal);
    return interp_dot(normal, basis->vector[2]);
}

void interp_basis_complete(interp_basis *basis)
{
    cross(basis->vector[0], basis->vector[1], 1, basis->vector[2]);
    const double area = length(basis->vector[2]);
    if (area > 0) {
        cross(basis->vector[0], basis->vector[1], area, basis->vector[2]);
    }
}

bool interp_basis_dual(const interp_basis *basis, interp_basis *dual)
{
    const double(*const vector)[3] = basis->vector;
    const double volume = interp_basis_volume(basis);
    if (!(fabs(volume) > FLAT * length(vector[0]) * length(vector[1]) * length(vector[2]))) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        cross(vector[(axis + 1) % 3], vector[(axis + 2) % 3], volume, dual->vector[axis]);
    }
    return true;
}

interp_basis interp_basis_dual_within(const interp_basis *basis, unsigned count)
{
    interp_basis dual = {0};
    if (count == 1) {
        for (int i = 0; i < 3; i++) {
            dual.vector[0][i] =
                basis->vector[0][i] / interp_dot(basis->vector[0], basis->vector[0]);
        }
        return dual;
    }
    interp_basis whole = *basis;
    if (count == 2) {
        interp_basis_complete(&whole);
    }
    interp_basis_dual(&whole, &dual);
    return dual;
}
