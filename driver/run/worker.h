// The process that runs a case's jobs. It alone touches devices.
#ifndef DRIVER_WORKER_H
#define DRIVER_WORKER_H

#include "battery.h"

typedef struct assignment {
    const plan *run;
    const case_plan *part;
    battery *checks;
    size_t first_job;
    const char *outputs; // the folder for --save, or NULL
} assignment;

// For child_start, with an assignment. It sends the outcome of each check that is left, and then a
// row for each job. It stops after a failure, which may have damaged the device's state or the
// reference, and where the checks change between the devices and the simulator.
void worker_main(int pipe, void *argument);

#endif
