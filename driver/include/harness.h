// The public interface: all that a case, built in or loaded, sees of the harness.
#ifndef HARNESS_H
#define HARNESS_H

#include "harness/case.h"
#include "harness/file.h"
#include "harness/launch.h"
#include "harness/module.h"
#include "harness/npy.h"
#include "harness/table.h"
#include "harness/trial.h"
#include "harness/user.h"
#include "harness/variant.h"
#include <harness/core.h>
#include <harness/device.h>

#endif
