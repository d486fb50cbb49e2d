// An error that nothing catches ends the program.
#include "core/error.h"

#include <stdio.h>
#include <stdlib.h>

void error_uncaught(const error *raised)
{
    fprintf(stderr, "harness: %s\n", raised->message);
    exit((int)raised->kind);
}
